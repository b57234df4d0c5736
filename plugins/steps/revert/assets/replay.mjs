// Starts the application, sends it the request in recording.json, and expects the answer recorded there.
// Run it with node, from the root of the repository.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer, request as httpRequest } from 'node:http'
import { json, text } from 'node:stream/consumers'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'

const { start, request, expected } = JSON.parse(readFileSync(new URL('recording.json', import.meta.url), 'utf8'))
const ANY = '<any>'
const START_SECONDS = 60

test('the recorded request is answered as it was before the error', async (t) => {
  let output = ''
  t.after(() => console.log(output.replace(/^/gm, '  ')))

  // An application that reports its errors rather than printing them reports them here.
  const collector = createServer(async (incoming, response) => {
    for (const event of [await json(incoming).catch(() => [])].flat()) output += `${event.error?.stack}\n`
    response.writeHead(202).end('[]')
  })
  const DARN_URL = `http://127.0.0.1:${await listen(collector)}`
  t.after(() => collector.close().closeAllConnections())

  const reserved = createServer()
  const port = await listen(reserved)
  await once(reserved.close(), 'close')

  const env = { ...process.env, PORT: port, DARN_URL, DARN_KEY: 'replay' }
  const app = spawn(start, { shell: true, detached: true, stdio: ['ignore', 'pipe', 'pipe'], env })
  for (const stream of [app.stdout, app.stderr]) stream.setEncoding('utf8').on('data', (chunk) => (output += chunk))
  t.after(() => stop(app))

  const answer = await send(app, port).catch((error) => ({ status: null, body: error.message }))
  // The stack often follows the answer.
  if (!answer.status || answer.status >= 500) await sleep(300)
  console.log(`answer: ${JSON.stringify(answer)}`)

  assert.ok(answer.status && answer.status < 500, `the application failed: ${answer.status ?? answer.body}`)
  if (!expected) return
  const actual = { ...answer, lines: answer.body.split('\n') }
  if ('json' in expected) actual.json = JSON.parse(answer.body)
  assert.deepEqual(inShapeOf(expected, actual), expected)
})

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return server.address().port
}

async function send(app, port) {
  const { method, path, headers, body } = request
  const length = body === null ? {} : { 'content-length': Buffer.byteLength(body) }
  for (const deadline = Date.now() + START_SECONDS * 1000; ; await sleep(20)) {
    const options = { host: 'localhost', port, method, path, headers: { ...headers, ...length }, agent: false }
    const sent = httpRequest({ ...options, signal: AbortSignal.timeout(30_000) }).end(body ?? undefined)
    try {
      const [response] = await once(sent, 'response')
      return { status: response.statusCode, location: response.headers.location ?? null, body: await text(response) }
    } catch (error) {
      if (error.code !== 'ECONNREFUSED') throw error
      if (app.exitCode || app.signalCode || Date.now() > deadline) throw new Error('it did not listen on PORT')
    }
  }
}

function stop(app) {
  try {
    process.kill(-app.pid, 'SIGKILL')
  } catch {
    // It has ended by itself.
  }
}

/** The parts of `actual` that `wanted` asks about. */
function inShapeOf(wanted, actual) {
  if (wanted === ANY && actual !== undefined) return ANY
  if (!wanted || !actual || typeof wanted !== 'object' || typeof actual !== 'object') return actual
  if (Array.isArray(actual)) return actual.map((each, index) => inShapeOf(wanted[index], each))
  return Object.fromEntries(Object.keys(wanted).map((key) => [key, inShapeOf(wanted[key], actual[key])]))
}
