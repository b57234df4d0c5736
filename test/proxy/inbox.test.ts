import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import t from 'tap'
import { needs } from '../support/programs.js'
import { behindProxy } from './support.js'

const body = '{"message":"stock is low","level":"error"}'

t.test('curl can log', needs('curl'), async (t) => {
  const proxy = await behindProxy(t, {})
  await promisify(execFile)('curl', ['--noproxy', '*', '--fail', '-d', body, `${proxy.url}/__darn/log`])
  t.same(await proxy.entries(), ['[browser:custom] error Logged error: stock is low'])
  t.equal(proxy.requestCount(), 0)
})

t.test('only errors and warnings become events', async (t) => {
  const proxy = await behindProxy(t, {})
  for (const level of ['error', 'warn', 'info', 'constructor', undefined]) {
    t.equal((await proxy.send('/__darn/log', { body: JSON.stringify({ message: 'm', level }) })).status, 204)
  }
  t.same(
    proxy.events.map(({ level }) => level),
    ['error', 'warning'],
  )
  t.same(
    proxy.traffic().map(({ type }) => type),
    Array(5).fill('custom'),
  )
})

t.test("other sites' pages are refused", async (t) => {
  const proxy = await behindProxy(t, {})
  const foreign = [
    { origin: 'http://other.example' },
    { origin: 'null' },
    { origin: proxy.target.url },
    { 'sec-fetch-site': 'same-site' },
    { host: 'other.example', origin: 'http://other.example', 'sec-fetch-site': 'same-origin' },
  ]
  for (const headers of foreign) t.equal((await proxy.send('/__darn/log', { headers, body })).status, 403)
  t.same(proxy.events, [])
  const headers = { origin: proxy.url, 'sec-fetch-site': 'same-origin' }
  t.equal((await proxy.send('/__darn/log', { headers, body })).status, 204)
})

t.test('bad input gets a reason', async (t) => {
  const proxy = await behindProxy(t, {})
  t.match(await proxy.send('/__darn/log', { body: '{' }), { status: 400, text: /not JSON/ })
  t.match(await proxy.send('/__darn/log', { body: 'null' }), { status: 400, text: /needs a .*message/ })
  t.match(await proxy.send('/__darn/error', { body: '[]' }), { status: 400, text: /needs a .*message/ })
  t.match(await proxy.send('/__darn/log', { body: ' '.repeat(300_000), agent: undefined }), { status: 413 })
  t.match(await proxy.send('/__darn/log'), { status: 405 })
  t.match(await proxy.send('/__darn/constructor', { body }), { status: 404, text: /__darn\/log/ })
  t.same(await proxy.entries(), [])
})

t.test('data that is too large or too deep leaves the traffic log readable', async (t) => {
  const proxy = await behindProxy(t, {})
  for (const data of [`"${'x'.repeat(100_000)}"`, '['.repeat(200) + ']'.repeat(200)]) {
    await proxy.send('/__darn/log', { body: `{"message":"m","data":${data}}` })
  }
  t.same(
    proxy.traffic().map(({ details }) => details.omitted),
    ['too large', 'nested too deeply'],
  )
})

t.test('a page chooses no field beyond its error', async (t) => {
  const proxy = await behindProxy(t, {})
  const request = { method: 'POST', url: '/orders' }
  const extra = { request, context: { request }, data: { request }, fingerprint: 'x', source: 'x', commit_sha: 'x' }
  const posted = JSON.stringify({ ...extra, message: 'm', level: 'error', page: `${proxy.url}/cart` })
  for (const name of ['error', 'log']) await proxy.send(`/__darn/${name}`, { body: posted })
  const shared = { level: 'error', context: { url: `${proxy.url}/cart` } }
  t.strictSame(JSON.parse(JSON.stringify(proxy.events)), [
    { ...shared, source: 'browser:js', error: { type: 'Error', message: 'm' } },
    { ...shared, source: 'browser:custom', error: { type: 'Logged error', message: 'm' } },
  ])
})
