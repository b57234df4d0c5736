import type { Fault, TriageVerdict } from 'darn/plugin'

const TRACKER = '(?:sentry|darn|bugsnag|rollbar|honeybadger|airbrake|raygun|datadog|glitchtip)'
const FAILURE = '(?:error|exception|crash|panic)'
const REPORTING = `(?:${TRACKER}|(?:error|crash) (?:reporting|tracking|monitoring)|monitoring|alerting)`

/** The word "test" proves nothing: products have test drives, A/B tests and lab tests. The message must say it is one. */
const SAYS_SO = new RegExp(
  [
    // test; Dummy error #2, please ignore
    `^\\W*(?:(?:a|my|just a) )?(?:test(?:ing)?|(?:test|testing|dummy|sample) (?:${FAILURE}|event))(?: ?#?\\d+)?\\W*(?:(?:please )?ignore.*)?$`,
    // Test error triggered from admin panel; Test exception: checking alerts
    `^\\W*test ${FAILURE}(?: (?:from|for|via|triggered|thrown|raised|sent|generated|to (?:verify|check|test|confirm))|\\W+(?:checking|testing|verifying))\\b`,
    // This is only a test. This is your first error!
    `^\\W*this is (?:just |only )?a test(?:\\W*$|\\W+(?:please )?ignore)`,
    `\\bthis is (?:(?:just |only )?a test|your first) ${FAILURE}\\b`,
    // Sentry test error; Sentry Frontend Error; Hello, Bugsnag!
    `\\b${TRACKER} (?:test|example|debug|smoke test)(?: ${FAILURE}\\b| event\\b|\\W*$)`,
    `^${TRACKER} (?:example )?(?:frontend|backend|api route) ${FAILURE}$`,
    `^\\W*(?:my first|hello,?) ${TRACKER}\\b`,
    // Testing error reporting; Thrown to verify that Sentry works
    `(?:^\\W*(?:just )?(?:test(?:ing| of)?|verify(?:ing)?)|\\b(?:${FAILURE}|thrown|raised) (?:to test|to verify|for testing)) (?:the |that |our )?${REPORTING}(?:\\W*$| (?:${FAILURE}|integration|set-?up|works|is working|alerts?|reporting)\\b)`,
    `\\b(?:intentional|deliberate) (?:test )?${FAILURE}\\b`,
    `\\bthrown (?:on purpose|intentionally|deliberately)\\b`,
  ].join('|'),
  'i',
)

/** "Could not send the Sentry test event": something that deals with tests really went wrong. */
const REAL_FAILURE =
  /\b(?:failed|cannot|can't|could not|couldn't|unable to|invalid|missing|not found|has no|timed out)\b/i

const TEST_TYPE = new RegExp(`^${TRACKER}(?:Test|Example)`, 'i')

export function judgeTestError({ type, message }: Fault): TriageVerdict | undefined {
  const opening = message.slice(0, 300)
  const saysSo = SAYS_SO.test(opening) && !REAL_FAILURE.test(opening)
  if (!saysSo && !TEST_TYPE.test(type)) return undefined
  return { reason: 'unfixable_test_error', confidence: 'high', message: 'The error says that it is a test.' }
}
