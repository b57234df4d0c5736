import type { Fault, TriageVerdict } from 'darn/plugin'

const TRACKER = '(?:sentry|darn|bugsnag|rollbar|honeybadger|airbrake|raygun|datadog|glitchtip)'
const FAILURE = '(?:error|exception|crash|event|panic)'
const REPORTING = `(?:${TRACKER}|(?:error|crash) (?:reporting|tracking|monitoring)|monitoring|alerting)`

/** The word "test" proves nothing: products have test drives, A/B tests and lab tests. The message must say it is one. */
const SAYS_SO = new RegExp(
  [
    `^\\W*(?:(?:a|my|just a) )?(?:test|testing|dummy|sample)(?: ${FAILURE})?(?: ?#?\\d+)?\\W*(?:(?:please )?ignore.*)?$`,
    `^\\W*test ${FAILURE} (?:from|for|to (?:verify|check|test|confirm))\\b`,
    `\\bthis is (?:just |only )?a test(?: ${FAILURE}\\b|\\s*(?:[^\\w\\s-]|$))`,
    `\\b${TRACKER} (?:test|example|debug|smoke test)\\b`,
    `\\b(?:test(?:ing)?|verify(?:ing)?|my first|hello,?) (?:the |that )?${TRACKER}\\b`,
    `\\b(?:testing|to test|to verify|test of) (?:the |that |our )?${REPORTING}\\b`,
    `\\b(?:intentional|deliberate) (?:test )?${FAILURE}\\b`,
    `\\bthrown (?:on purpose|intentionally|deliberately)\\b`,
  ].join('|'),
  'i',
)

const TEST_TYPE = new RegExp(`^(?:${TRACKER}(?:Test|Example)\\w*|Test(?:Error|Exception))$`, 'i')

export function judgeTestError({ type, message }: Fault): TriageVerdict | undefined {
  if (!TEST_TYPE.test(type) && !SAYS_SO.test(message.slice(0, 300))) return undefined
  return { reason: 'unfixable_test_error', confidence: 'high', message: 'The error says that it is a test.' }
}
