import t from 'tap'
import { toFault } from '../../core/ingest/event.js'
import { whyItWaits } from '../../core/pipeline/routing.js'
import rules from '../../plugins/steps/rules/index.js'

const OWN = '    at pay (https://shop.example/js/pay.js:40:9)'

function reasonFor(message, stack = OWN, type = 'Error') {
  const fault = toFault({
    error: { type, message, stack: `${type}: ${message}\n${stack}` },
    context: { url: 'https://shop.example/pay' },
  })
  const verdict = rules.create().triage({ fault })
  return verdict?.confidence === 'high' ? verdict.reason : null
}

const CASES = {
  unfixable_third_party: [
    ['x', 'f@moz-extension://a1/content.js:1:2'],
    ['x', 'f@webkit-masked-url://hidden/:1:2'],
    ['Connection refused', '    at f (https://chat.vendor.example/w.js:1:9000)\n    at Array.map (<anonymous>)'],
  ],
  unfixable_infra: [
    ['getaddrinfo ENOTFOUND db.internal'],
    ['dial tcp 192.0.2.1:6379: connect: connection refused'],
    ['[Errno 28] No space left on device'],
    ['the database system is starting up'],
    ['HikariPool-1 - Connection is not available, request timed out after 30000ms'],
    ['fetch failed', `${OWN}\n  [cause]: Error: connect ECONNREFUSED 192.0.2.1:443`, 'TypeError'],
    ['connect EHOSTUNREACH 192.0.2.1:443', '    at TCPConnectWrap.afterConnect (node:net:1607:16)'],
  ],
  unfixable_test_error: [
    ['test'],
    ['Test error 2'],
    ['My first Sentry error!'],
    ['Testing error reporting'],
    ['This is only a test.'],
  ],
  unfixable_no_app_frames: [
    ['Script error.', ''],
    ['x', '    at f (/app/node_modules/a/b.js:1:1)\n    at g (node:events:1:1)'],
  ],
  unfixable_no_sourcemap: [
    ['x', '    at Object.onClick (https://shop.example/a.js:27:18000)\n    at t (https://shop.example/a.js:1:300)'],
  ],
}

const REAL_BUGS = [
  ['getaddrinfo ENOTFOUND undefined'],
  ["Cannot read properties of undefined (reading 'ECONNREFUSED')", OWN, 'TypeError'],
  ["ENOENT: no such file or directory, open 'a.json'"],
  ['A/B test error rate is negative'],
  ['This is a test account and cannot be billed'],
  ['Lab test 12 has no result'],
  ['x', `    at t (https://shop.example/vendor.js:1:9000)\n${OWN}`],
  ['x', `    at f (https://cdn.vendor.example/lib.js:1:9000)\n${OWN}`],
  ['a stack in a format that Darn does not read', '#0 /app/src/Cart.php(12): total()'],
]

for (const [reason, cases] of Object.entries(CASES)) {
  t.test(reason, async (t) => cases.forEach((each) => t.equal(reasonFor(...each), reason, each.join(' '))))
}

t.test('a real bug is never called unfixable', async (t) => {
  for (const each of REAL_BUGS) t.equal(reasonFor(...each), null, each.join(' '))
})

t.test('routing follows the confidence and the environment', async (t) => {
  const starts = (confidence, environment, autoFix = {}) =>
    !whyItWaits(confidence, environment, { confidence: 'high', ...autoFix })
  t.same(
    [starts('high'), starts('high', 'staging'), starts('medium'), starts('high', 'development')],
    [true, true, false, false],
  )
  t.same(
    [starts('medium', undefined, { confidence: 'medium' }), starts('high', undefined, { confidence: 'never' })],
    [true, false],
  )
  const environments = ['development']
  t.same([starts('high', 'development', { environments }), starts('high', 'staging', { environments })], [true, false])
})
