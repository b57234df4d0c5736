import t from 'tap'
import { ADMIN_TOKEN, bug, serve } from '../support/darn.js'
import { newDatabase, storeAt } from '../support/database.js'
import { until } from '../support/wait.js'

const env = { DATABASE_URL: await newDatabase() }
const darn = await serve(t, { env, role: 'api', config: { public_url: 'https://errors.example/darn/' } })
const { pool } = await storeAt(t, env.DATABASE_URL)
const statusOf = async (id) => (await darn.get(`/incidents/${id}`)).status

t.test("every route but health and ingest needs an administrator's token", async (t) => {
  const { ingest_key, server_key } = await darn.project('locked')
  const routes = [
    ...['/projects', '/projects/1', '/projects/1/incidents', '/incidents/1', '/events/a'].map((path) => ['GET', path]),
    ...[
      '/projects',
      '/projects/1/server-keys',
      ...['fix', 'retry', 'resolve', 'archive'].map((verb) => `/incidents/1/${verb}`),
    ].map((path) => ['POST', path]),
    ['PATCH', '/projects/1'],
    ['DELETE', '/projects/1/server-keys/1'],
  ]
  for (const [method, path] of routes) {
    const answers = await Promise.all(
      ['', ingest_key, server_key].map((key) =>
        darn.request(method, path, { headers: { authorization: `Bearer ${key}` } }),
      ),
    )
    t.same(
      answers.map(({ status }) => status),
      [401, 401, 401],
      `${method} ${path}`,
    )
  }
  for (const path of ['/healthz', '/readyz']) t.equal((await fetch(darn.url + path)).status, 200)
})

t.test('secrets are stored only as hashes, and a server key can be replaced', async (t) => {
  const project = await darn.project('keys')
  t.equal(project.dsn, `https://${project.ingest_key}@errors.example/darn/${project.id}`)
  const { rows } = await pool.query(
    'select to_json(a)::text from admin_tokens a union all select to_json(k)::text from server_keys k',
  )
  t.notMatch(JSON.stringify(rows), new RegExp(`${ADMIN_TOKEN}|${project.server_key}`))

  t.equal((await darn.post(project.server_key, bug())).status, 202)
  const { body: added } = await darn.admin('POST', `/projects/${project.id}/server-keys`)
  t.equal((await darn.admin('DELETE', `/projects/${project.id}/server-keys/${project.server_key_id}`)).status, 204)
  t.same(
    [(await darn.post(project.server_key, bug())).status, (await darn.post(added.server_key, bug())).status],
    [401, 202],
  )
})

t.test('with no token configured, one is made and shown once', async (t) => {
  const fresh = { DATABASE_URL: await newDatabase(), DARN_ADMIN_TOKEN: '' }
  const first = await serve(t, { env: fresh, role: 'api' })
  const token = await until('the token', () => /darn_admin_\w+/.exec(first.output())?.[0])
  const second = await serve(t, { env: fresh, role: 'api' })
  t.equal((await second.request('GET', '/projects', { headers: { authorization: `Bearer ${token}` } })).status, 200)
  await second.stop()
  t.notMatch(second.output(), /darn_admin_/)
})

t.test('mistakes are answered with what was expected', async (t) => {
  await darn.project('taken')
  const cases = [
    [409, /already a project named taken/, 'POST', '/projects', { name: 'taken' }],
    [400, /^name: expected up to 100 letters/, 'POST', '/projects', { name: '../x' }],
    [400, /^origins: unknown key; expected one of allowed_origins/, 'POST', '/projects', { name: 'a', origins: [] }],
    [
      400,
      /^allowed_origins\[0\]: expected an origin/,
      'POST',
      '/projects',
      { name: 'a', allowed_origins: ['shop.example'] },
    ],
    [400, /^limit: /, 'GET', '/projects/1/incidents?limit=501'],
    [404, /no project 99/, 'GET', '/projects/99/incidents'],
    [404, /no incident 1e99/, 'GET', '/incidents/1e99'],
    [404, /no event/, 'GET', '/events/%00'],
  ]
  for (const [status, error, ...request] of cases) t.match(await darn.admin(...request), { status, body: { error } })
})

t.test('incidents come in pages, newest first', async (t) => {
  const project = await darn.project('pages')
  const ids = []
  for (const name of ['a', 'b', 'c']) ids.unshift((await darn.send(project.ingest_key, bug(name))).incident_id)
  const first = await darn.get(`/projects/${project.id}/incidents?limit=2&cursor=`)
  const second = await darn.get(`/projects/${project.id}/incidents?limit=2&cursor=${first.next_cursor}`)
  t.same(
    [...first.incidents, ...second.incidents].map(({ id }) => id),
    ids,
  )
  t.equal(second.next_cursor, null)
})

t.test('warnings are watched until an error follows', async (t) => {
  const { ingest_key } = await darn.project('warnings')
  const { incident_id } = await darn.send(ingest_key, bug('a', { level: 'warning' }))
  t.equal(await statusOf(incident_id), 'watching')
  await darn.send(ingest_key, bug('a'))
  t.equal(await statusOf(incident_id), 'queued')
})

t.test('an archived incident is still counted, and stays archived', async (t) => {
  const { ingest_key } = await darn.project('archive')
  const { incident_id } = await darn.send(ingest_key, bug())
  await darn.admin('POST', `/incidents/${incident_id}/archive`)
  await darn.send(ingest_key, bug())
  t.has(await darn.get(`/incidents/${incident_id}`), { status: 'archived', count: 2 })
  t.match(await darn.admin('POST', `/incidents/${incident_id}/fix`), {
    status: 409,
    body: { error: /is archived; fix needs one of investigated/ },
  })
})

t.test('a resolved incident comes back with a new release, or after the grace period', async (t) => {
  const { ingest_key } = await darn.project('regressions')
  const { incident_id } = await darn.send(ingest_key, bug('a', { release: '1', event_id: 'first' }))
  const afterSending = async (rest) => (await darn.send(ingest_key, bug('a', rest)), statusOf(incident_id))
  const resolve = () => darn.admin('POST', `/incidents/${incident_id}/resolve`)

  await resolve()
  t.equal(await afterSending({ release: '1' }), 'resolved', 'the release that had the bug still runs')
  t.equal(await afterSending({}), 'resolved', 'no release, within the grace period')
  t.equal(await afterSending({ release: '2', event_id: 'first' }), 'resolved', 'a repeat')
  t.equal(await afterSending({ release: '2' }), 'queued')

  await resolve()
  await pool.query(`update incidents set status_since = now() - interval '61 minutes' where id = $1`, [incident_id])
  t.equal(await afterSending({ release: '2' }), 'resolved')
  t.equal(await afterSending({}), 'queued')
})
