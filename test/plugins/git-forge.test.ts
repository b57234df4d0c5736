import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import t from 'tap'
import { cloneRepository } from '../../core/repository/clone.js'
import forge from '../../plugins/forges/git/index.js'
import { scratch } from '../support/files.js'
import { repository } from '../support/repository.js'

const TOKEN = 'a-token-for-tests'

/** Git's own HTTP server, behind a password. */
async function serveOverHttp(t, repo) {
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(`git:${TOKEN}`)}`)
      return response.writeHead(401, { 'www-authenticate': 'Basic' }).end()
    const [PATH_INFO, QUERY_STRING] = request.url.split('?')
    const cgi = {
      PATH_INFO,
      QUERY_STRING,
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      REMOTE_USER: 'git',
    }
    const backend = spawn('git', ['http-backend'], {
      env: { PATH: process.env.PATH, GIT_PROJECT_ROOT: repo.path, GIT_HTTP_EXPORT_ALL: '1', ...cgi },
    })
    request.pipe(backend.stdin)
    const output = await buffer(backend.stdout)
    const bodyAt = output.indexOf('\r\n\r\n')
    response
      .writeHead(
        200,
        String(output.subarray(0, bodyAt))
          .split('\r\n')
          .flatMap((line) => line.split(': ')),
      )
      .end(output.subarray(bodyAt + 4))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close())
  return `http://127.0.0.1:${server.address().port}/.git`
}

t.test('over HTTP, the token clones and pushes, is saved nowhere, and never moves a branch', async (t) => {
  const repo = repository(['Start', { 'a.txt': 'a' }])
  const url = await serveOverHttp(t, repo)
  const configDirectory = scratch()
  const forgeWith = (token) => forge.create({ url, username: 'git', token, descriptions: 'out' }, { configDirectory })
  const { signal } = new AbortController()

  await t.rejects(cloneRepository(forgeWith('wrong'), scratch(), signal), { code: 'repository_access_denied' })

  const directory = scratch()
  const clone = await cloneRepository(forgeWith(TOKEN), directory, signal)
  t.equal(clone.branch, 'trunk')
  t.notMatch(readFileSync(join(directory, 'config'), 'utf8'), new RegExp(`${TOKEN}|Basic`))

  const remote = await clone.remote()
  const push = () => remote.createBranch('darn/1', clone.head)
  await forgeWith(TOKEN).publish({ branch: 'darn/1', title: 'Title', description: 'Proof\n', push })
  t.equal(repo.git('rev-parse', 'darn/1'), clone.head)
  t.equal(readFileSync(join(configDirectory, 'out/darn/1.md'), 'utf8'), '# Title\n\nProof\n')

  const next = repo.commit('Next', {})
  t.equal(await clone.fetchHead(), next)
  await t.rejects(remote.createBranch('darn/1', next), 'not even forwards')
  t.equal(await remote.tipOf('darn/1'), clone.head)
})
