import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { darn } from '../support/darn.js'
import { scratch } from '../support/files.js'
import { needs } from '../support/programs.js'

t.test('the demo ends in a branch that undoes the regression and nothing else', needs('bwrap'), async (t) => {
  const folder = scratch()
  const { status, stdout, stderr } = await darn(['demo', '--once', '--json'], { env: { DARN_DATA_DIR: folder } })
  t.equal(status, 0, stderr)
  const { pull_request, analysis } = JSON.parse(stdout)
  const git = (...args) =>
    execFileSync('git', args, { cwd: join(folder, readdirSync(folder)[0], 'shop'), encoding: 'utf8' })

  t.equal(git('rev-list', '--count', 'trunk'), '12\n')
  t.equal(git('log', '-1', '--format=%s', analysis.culprit), 'Tidy up shipping\n')
  t.equal(git('diff', '--numstat', 'trunk', pull_request.branch, '--', ':!.darn'), '2\t1\tsrc/shipping.js\n')
  t.notMatch(git('show', pull_request.branch) + pull_request.description, 'customer@mail.example')
  t.match(
    pull_request.description,
    /## The error[^]*Reach:\*\* 1 event[^]*## The cause[^]*## The change[^]*✓ 5[^]*`npm test` on base \+ patch: exit 0[^]*✓ 6/,
  )
  t.match(stderr, /gets a 500[^]*analyzing[^]*Bisecting[^]*fixing[^]*pr_created/)
})
