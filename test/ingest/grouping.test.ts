import fc from 'fast-check'
import t from 'tap'
import { toFault } from '../../core/ingest/event.js'
import { fingerprint } from '../../core/ingest/grouping/fingerprint.js'
import { stableMessage } from '../../core/ingest/grouping/message.js'

const printOf = (error, rest = {}) =>
  fingerprint(toFault({ error: { type: 'Error', message: 'm', ...error }, ...rest }))
const at = (...frames) => printOf({ stack: frames.map((frame) => `    at ${frame}`).join('\n') })

t.test('messages that differ only in variable parts are one', async (t) => {
  const pairs = [
    ['took 12.5ms for 3 rows', 'took 1,200ms for 404 rows'],
    ['no customer cus_NffrFeUfNV2Hib', 'no customer cus_QXkLmPzRtYwAbc'],
    ['no doc V1StGXR8_Z5jdHi6B-myT', 'no doc Uakgb_J5m9g-0JDMbcJqL'],
    ['no user user123', 'no user user87'],
    ['held by worker3', 'held by worker12'],
    ['reset by api-7d9f8b6c5-xkqpz', 'reset by api-5c6b7d8f9-mnbvc'],
    ['received 250', 'received 120'],
    ['Expected 2 columns, got 403', 'Expected 2 columns, got 7'],
    ['cannot move 500 from savings', 'cannot move 20 from savings'],
    ['12.4 MB at 9:15 AM for -$12.50', '1.1 GB at 4:40 PM for $3.00'],
    ['balance is -5', 'balance is 17'],
    ['no order ord_8Hq2LmZ4', 'no order ord_k3PwXy71'],
    ['no order A1234', 'no order B99'],
    ['no order INV-2026-0042', 'no order INV-2025-7'],
    ['no job 01J8ZK4V6TQ3', 'no job 01HX2M9PW7AB'],
    ['no commit a1b2c3d', 'no commit 9f8e7d6'],
    ['object at 0x7f3a2c001e50', 'object at 0x55d0c8a3b2f0'],
    ['bad Cart@1b6d3586', 'bad Cart@feedface'],
    ['due Mon, 05 Jan 2026 10:00:00 GMT', 'due Fri, 27 Feb 2026 23:59:01 GMT'],
    ['refused by [2001:db8::1]:443', 'refused by 192.0.2.1:8443'],
    ['cannot open /tmp/upload-Xq3kfP/a', 'cannot open /tmp/upload-bbRtLw/a'],
    ['GET /search?q=mugs&page=2 failed', 'GET /search?q=socks&page=9 failed'],
    ['missing ids [1, 2, 3]', 'missing ids [7]'],
    ['bad zip code 90210', 'bad zip code 10115'],
    ["invalid literal for int() with base 10: 'many'", "invalid literal for int() with base 10: 'few'"],
    ['Key (login)=(ab) already exists', 'Key (login)=(cd) already exists'],
    ['Loading chunk 7 failed: /js/7.3fa9c1d2.chunk.js', 'Loading chunk 12 failed: /js/12.77b0e4aa.chunk.js'],
    ["Cannot set properties of null (setting 'value')", 'can\'t access property "value", input is null'],
    ["Cannot read property 'id' of undefined", "undefined is not an object (evaluating 'user.id')"],
    [
      'cart.find(...).add is not a function',
      "cart.find(id).add is not a function. (In 'cart.find(id).add()', 'cart.find(id).add' is undefined)",
    ],
    ['gtag is not defined', "Can't find variable: gtag"],
    ['Failed to fetch', 'Load failed'],
    [
      `Unexpected token '<', "<!doctype "... is not valid JSON`,
      'JSON.parse: unexpected character at line 1 column 1 of the JSON data',
    ],
    ["undefined method `sum' for nil:NilClass", "undefined method 'sum' for nil"],
  ]
  for (const [a, b] of pairs) t.equal(stableMessage(a), stableMessage(b), a)
})

t.test('names, error codes and HTTP statuses keep messages apart', async (t) => {
  const pairs = [
    ['the server responded with a status of 404 ()', 'the server responded with a status of 500 ()'],
    ['GET /v1/orders 404', 'GET /v1/orders 500'],
    ['Payment API: 401', 'Payment API: 503'],
    ['expected 200 but got 404', 'expected 200 but got 500'],
    ['(1062, "refused")', '(1213, "refused")'],
    ['exited with 1', 'exited with 137'],
    ['no hook on_beforeSaveOrder', 'no hook on_afterSaveOrder'],
    ['no column address_line_1', 'no column address_line_2'],
    ['HTTP 502', 'HTTP 503'],
    ['upstream responded with 403', 'upstream responded with 429'],
    ['404 Client Error for url', '410 Client Error for url'],
    ['[Errno 2] failed', '[Errno 13] failed'],
    ['exit status 1', 'exit status 137'],
    ['SQLSTATE 23505', 'SQLSTATE 40P01'],
    ['ORA-00942', 'ORA-01017'],
    ['Minified React error #185', 'Minified React error #310'],
    ['E11000 refused', 'E11001 refused'],
    ['unknown hash sha256', 'unknown hash sha512'],
    ['missing address_line1', 'missing address_line2'],
    ['GET /v1/orders failed', 'GET /v2/orders failed'],
    ['cannot load /js/user-settings.js', 'cannot load /js/user-profiles.js'],
  ]
  for (const [a, b] of pairs) t.not(stableMessage(a), stableMessage(b), a)
})

t.test('frames are the same across deploys and builds', async (t) => {
  t.equal(at('f (/opt/shop-1.4.2/src/a.js:1:1)'), at('f (/opt/shop-1.5.0/src/a.js:9:9)'))
  t.equal(at('f (/srv/releases/41/a.js:1:1)'), at('f (/srv/current/a.js:1:1)'))
  t.equal(at('f (/builds-of/9f8e7d6c/a.js:1:1)'), at('f (/builds-of/1a2b3c4d/a.js:1:1)'))
  t.equal(at('async Object.f (file:///app/a.js:1:1)'), at('f (C:\\app\\a.js:1:1)'))
  t.equal(at('f (https://a.example/i-Bq7x-_2d.js?v=1:1:1)'), at('f (https://b.example/i-DwLmZrxT.js?v=2:1:1)'))
  const files = [
    ['/srv/release-118/a.js', '/srv/release-119/a.js'],
    ['/_next/static/Xk3jPq9LmZr8TvWb2NcYd/pages/a.js', '/_next/static/b7RtQw1ZxPo4KsHn6GfVe/pages/a.js'],
    ['/assets/index-BqwkLmno.js', '/assets/index-Dk3v9QxA.js'],
    ['/chunks/Bq3kL9no.js', '/chunks/Dk3v9QxA.js'],
  ]
  for (const [a, b] of files) t.equal(at(`f (${a}:1:1)`), at(`f (${b}:1:1)`), a)
  t.not(at('f (/app/step-1/a.js:1:1)'), at('f (/app/step-2/a.js:1:1)'))
  t.not(at('f (/assets/S3Client.js:1:1)'), at('f (/assets/S3Bucket.js:1:1)'))
  t.not(at('f (/app/api/v1/a.js:1:1)'), at('f (/app/api/v2/a.js:1:1)'))
  t.not(at('check (/app/check.js:1:1)', 'pay (/app/a.js:1:1)'), at('check (/app/check.js:1:1)', 'ship (/app/a.js:1:1)'))
})

t.test('a stack overflow is one bug wherever in its cycle it happens, in any browser', async (t) => {
  const chrome = ['even', 'odd', 'even', 'odd'].map((name) => `    at ${name} (https://a.example/n.js:1:1)`).join('\n')
  const firefox = ['odd', 'even', 'odd', 'even'].map((name) => `${name}@https://a.example/n.js:1:1`).join('\n')
  t.equal(
    printOf({ type: 'RangeError', message: 'Maximum call stack size exceeded', stack: chrome }),
    printOf({ type: 'InternalError', message: 'too much recursion', stack: firefox }),
  )
})

t.test("an event's own fingerprint rules", async (t) => {
  t.equal(printOf({ message: 'a' }, { fingerprint: 'pay' }), printOf({ message: 'b' }, { fingerprint: ['pay'] }))
  t.not(printOf({}, { fingerprint: 'pay' }), printOf({}, { fingerprint: 'ship' }))
  t.equal(printOf({}, { fingerprint: [] }), printOf({}))
})

t.test('stored fingerprints stay valid: a change here needs a new version', async (t) => {
  t.equal(
    printOf({ message: 'order 7 is empty', stack: '    at pay (/app/pay.js:1:1)' }),
    '1:ae11cde54f53617093f0cebb4f3ee88a',
  )
})

t.test('no id, line number or host splits an incident', async (t) => {
  const occurrence = fc
    .tuple(fc.oneof(fc.nat(), fc.uuid()), fc.nat(), fc.domain())
    .map(([id, line, host]) =>
      printOf({ message: `order ${id} is empty`, stack: `    at pay (https://${host}/pay.js:${line}:1)` }),
    )
  t.doesNotThrow(() =>
    fc.assert(
      fc.property(occurrence, occurrence, (a, b) => a === b),
      { seed: 3, numRuns: 300 },
    ),
  )
})
