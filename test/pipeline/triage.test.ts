import t from 'tap'
import { toFault } from '../../core/ingest/event.js'
import { whyItWaits } from '../../core/pipeline/routing.js'
import rules from '../../plugins/steps/rules/index.js'

const OWN = '    at pay (https://shop.example/js/pay.js:40:9)'

const traceback = (file, ending) =>
  `Traceback (most recent call last):\n  File "${file}", line 3, in f\n    g()\n${ending}\n`
const afterFullDisk = (link) =>
  [
    traceback('/app/a.py', 'OSError: [Errno 28] No space left on device'),
    `${link}\n`,
    traceback('/app/a.py', 'Error: not stored'),
  ].join('\n')
const goStack = (name, file) => `goroutine 1 [running]:\n${name}()\n\t${file}:10 +0x1d`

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
    ['x', '    at total (https://static.shop.example/cart.js:4:1)'],
    ['x', 'f@moz-extension://a1/content.js:1:2'],
    ['x', 'f@webkit-masked-url://hidden/:1:2'],
    ['Connection refused', '    at f (https://chat.vendor.example/w.js:1:9000)\n    at Array.map (<anonymous>)'],
  ],
  unfixable_infra: [
    ['sorry, too many clients already'],
    ["(1040, 'Too many connections')"],
    ['certificate has expired'],
    ['x509: certificate has expired or is not yet valid'],
    ['dial tcp: lookup db on 192.0.2.53:53: no such host'],
    ['connection to server at "db" (192.0.2.1), port 5432 failed: timeout expired'],
    ["READONLY You can't write against a read only replica."],
    ['ORA-12541: TNS:no listener'],
    ['redis: connection pool timeout'],
    ['Operation timeout', OWN, 'SequelizeConnectionAcquireTimeoutError'],
    ['not stored', afterFullDisk('The above exception was the direct cause of the following exception:')],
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
    ['Test error triggered from admin panel'],
    ['Test exception: checking alerts'],
    ['Test error 2'],
    ['My first Sentry error!'],
    ['Testing error reporting'],
    ['This is only a test.'],
  ],
  unfixable_no_app_frames: [
    ['x', '    at f (/app/node_modules/a/b.js:1:1)\n    at g (node:events:1:1)'],

    ['Script error.', ''],
    ['x', '    at g (node:events:1:1)'],
    ['x', '    at g (internal/process/task_queues.js:1:1)'],
    ['x', goStack('net/http.serve', '/usr/local/go/src/net/http/server.go')],
  ],
  unfixable_no_sourcemap: [
    ['x', '    at a.b (https://shop.example/main.3f9a1c7e.js:1:88)'],
    ['x', '    at t (https://shop.example/a.js:38:17211)\n    at Xe (https://shop.example/a.js:41:312)'],
    ['x', '    at Object.onClick (https://shop.example/a.js:27:18000)\n    at t (https://shop.example/a.js:1:300)'],
  ],
}

const REAL_BUGS = [
  ['Gift certificate has expired'],
  ['Cannot add member: too many clients on the free plan'],
  ['Too many connections for node 4'],
  ['No such host: party 12 has no organiser'],
  ['getaddrinfo ENOTFOUND https://api.example.com'],
  ['fetch failed', `${OWN}\n  [cause]: Error: getaddrinfo ENOTFOUND api.example.comundefined`],
  ["invalid literal for int() with base 10: 'Connection refused'", OWN, 'ValueError'],
  ['not stored', afterFullDisk('During handling of the above exception, another exception occurred:')],
  ['Failed to verify Datadog webhook signature'],
  ['Could not send the Sentry test event'],
  ['Sample 12'],
  ['No result for the sample', OWN, 'TestError'],
  ['x', goStack('main.run', '/go/src/app/main.go')],
  ['x', goStack('shop/cart.Total', '/home/ci/go/src/shop/cart/cart.go')],
  ['x', traceback('/opt/venv/lib/python3.11/site-packages/shop/cart.py', 'Error: x')],
  ['x', '    at total (internal/billing/total.js:4:1)'],
  ['x', '    at total (webpack-internal:///./src/cart.js:4:1)'],
  ['x', '    at total (https://shop.example:443/cart.js:4:1)'],
  ['x', '    at t (https://shop.example/a.js:1:9000)\n    at total (https://shop.example/a.js:80:5)'],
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
