import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { background, bug, darn, serve } from '../support/darn.js'
import { newDatabase } from '../support/database.js'
import { scratch } from '../support/files.js'
import { until } from '../support/wait.js'

const crash = (message) => ['--', process.execPath, '-e', `throw new RangeError(${JSON.stringify(message)})`]
const raw = async (options, ...flags) => JSON.parse((await darn(['errors', '--raw', ...flags], options)).stdout)

t.test('with nothing configured, commands find the daemon and name the project after the repository', async (t) => {
  const env = { DARN_DATA_DIR: scratch() }
  const options = { env, cwd: join(scratch({ 'my shop/.git/HEAD': '', 'my shop/api/a': '' }), 'my shop/api') }
  t.match(await darn(['errors'], options), { status: 2, stderr: /^\{"error":"daemon not connected: .*darn serve/ })

  const server = await serve(t, { env: { ...env, DATABASE_URL: await newDatabase() } })
  const access = join(env.DARN_DATA_DIR, 'local-access.json')
  await until('the access file', () => existsSync(access))
  t.equal(statSync(access).mode & 0o777, 0o600)
  t.match(await raw(options), { error: /project "my-shop" not found/ })

  await darn(['run', '--id', 'job', ...crash('token=abcdef123456 is bad')], options)
  await darn(['run', '--id', 'quiet', 'true'], options)
  const [entry] = await raw(options)
  t.match(entry, { source: 'process:job', category: 'RangeError', message: 'token=[masked] is bad', count: 1 })
  const { event_id } = await server.get(`/incidents/${entry.incident_id}`)
  t.equal((await server.get(`/events/${event_id}`)).environment, 'development')

  t.same(await raw(options, '--process-id', 'quiet'), [])
  t.same(await raw(options, '--process-id', 'jbo'), { error: 'process "jbo" not found: the ids are job, quiet' })
  t.match(await raw(options, '--limit', '0'), { error: /^limit "0"/ })
})

t.test('while the daemon is away the program runs on, and the latest 500 errors arrive when it is back', async (t) => {
  const env = { DARN_DATA_DIR: scratch(), DARN_PROJECT: 'shop' }
  const script = `for (let n = 1; n <= 600; n++) console.error(new Error('number ' + n).stack); console.log('done'); process.stdin.resume()`
  const run = background(t, ['run', process.execPath, '-e', script], { env })
  await run.says(/daemon not connected/)
  await run.says(/done/)

  await new Promise((resolve) => setTimeout(resolve, 1000))
  const afterwards = new Date().toISOString()
  await serve(t, { env: { ...env, DATABASE_URL: await newDatabase() }, role: 'api' })
  await run.says(/100 errors were dropped/)
  const numbers = (await raw({ env }, '--limit', '1000')).map(({ message }) => Number(message.slice(7)))
  t.same([numbers.length, Math.min(...numbers), Math.max(...numbers)], [500, 101, 600])
  t.same(await raw({ env }, '--since', afterwards), [], 'they keep the time that they happened')
})

t.test('the route counts within `since`, hides what is dealt with, and `--watch` follows it', async (t) => {
  const server = await serve(t, { env: { DATABASE_URL: await newDatabase() }, role: 'api' })
  const { id, ingest_key } = await server.project('shop')
  const counts = async (query = '') =>
    (await server.get(`/projects/${id}/errors?raw=true&${query}`)).map(({ count }) => count)
  const watch = background(t, ['errors', '--watch'], { env: server.clientEnv('shop') })
  await watch.says(/No errors found/)

  const { incident_id } = await server.send(ingest_key, bug())
  await watch.says(/\[events\] TypeError \(1x/)
  const since = new Date().toISOString()
  await server.send(ingest_key, bug())
  t.same([await counts(), await counts(`since=${since}`)], [[2], [1]])

  await server.admin('POST', `/incidents/${incident_id}/resolve`)
  t.same(await counts(), [])
  await server.send(ingest_key, bug())
  t.same(await counts(), [1], 'it still happens')
  await server.admin('POST', `/incidents/${incident_id}/archive`)
  t.same(await counts(), [])

  t.match(await server.admin('GET', `/projects/${id}/errors?since=soon`), {
    status: 400,
    body: { error: /^since "soon"/ },
  })
  t.match(await server.admin('GET', `/projects/${id}/errors?proxy_id=a`), {
    status: 404,
    body: { error: /^proxy "a" not found/ },
  })
  t.equal((await server.request('GET', `/projects/${id}/errors`)).status, 401)
  t.equal(await watch.stop('SIGINT'), 0)
})
