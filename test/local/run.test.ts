import { spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { spawn as spawnInPty } from '@lydell/node-pty'
import t from 'tap'
import { background, BIN, cleanEnv, darn, serve } from '../support/darn.js'
import { newDatabase } from '../support/database.js'
import { until } from '../support/wait.js'

const server = await serve(t, { env: { DATABASE_URL: await newDatabase() }, role: 'api' })
const env = server.clientEnv('shop')
const node = (id, script) => ['run', '--id', id, '--', process.execPath, '-e', script]
const errorsOf = async (id) => JSON.parse((await darn(['errors', '--raw', '--process-id', id], { env })).stdout)
const inShell = (line, input = '') =>
  spawnSync('sh', ['-c', line.replace('darn', '"$0" "$1"'), process.execPath, BIN], {
    env: { ...cleanEnv, ...env },
    input,
    maxBuffer: 2 ** 28,
  })

t.test('under pipes, bytes, streams, flags and the exit code pass through', async (t) => {
  const bytes = randomBytes(2 ** 22)
  const { stdout, stderr, status } = inShell(`darn run sh -c 'cat; echo "$0" > /dev/stderr; exit 3' --help`, bytes)
  t.same([stdout.equals(bytes), String(stderr), status], [true, '--help\n', 3])
  t.equal(
    String(inShell(`darn run sh -c 'for n in 1 2 3; do echo $n; echo $n >&2; done' 2>&1`).stdout),
    '1\n1\n2\n2\n3\n3\n',
  )
  t.match(await darn(['run', 'no-such-program'], { env }), { status: 127, stderr: /no-such-program: no such program/ })
})

t.test('a slow reader gets everything, a gone one ends the program, and a left-over child lives on', async (t) => {
  t.equal(Number(inShell('darn run head -c 100000000 /dev/zero | (sleep 2; wc -c)').stdout), 1e8)
  t.equal(String(inShell('darn run --id yes yes | head -1').stdout), 'y\n')
  t.same(await errorsOf('yes'), [])
  t.equal(
    String(
      inShell(
        `darn run sh -c '(while kill -0 $PPID 2>/dev/null; do sleep 0.1; done; sleep 0.5; echo late) & echo early'; echo returned`,
      ).stdout,
    ),
    'early\nreturned\nlate\n',
  )
})

t.test('a signal reaches the program, whose death by it is passed on and is no error', async (t) => {
  const run = background(
    t,
    node(
      'stopped',
      `process.on('SIGHUP', () => console.log('reloaded')); console.log('up'); setInterval(() => {}, 99)`,
    ),
    { env },
  )
  await run.says(/up/)
  run.child.kill('SIGHUP')
  await run.says(/reloaded/)
  run.child.kill('SIGTERM')
  t.same(await run.exited, [null, 'SIGTERM'])
  t.same(await errorsOf('stopped'), [])
})

t.test('a crash with no matching output is an error', async (t) => {
  t.equal(
    (await darn(['run', '--id', 'crash', 'sh', '-c', 'ulimit -c 0; echo loading; kill -SEGV $$'], { env })).status,
    139,
  )
  t.match(await errorsOf('crash'), [{ source: 'process:crash', severity: 'error', message: /SIGSEGV/ }])
})

t.test('a burst of repeats does not push out the error before it', async (t) => {
  inShell(`darn run --id burst sh -c 'echo "ERROR the root cause"; yes "WARN retrying" | head -n 12000'`)
  t.match((await errorsOf('burst'))[0], { message: 'the root cause', count: 1 })
})

t.test('a background job of a terminal is not stopped', async (t) => {
  const line = `set -m; "$0" "$1" run sh -c 'echo ran' & wait`
  const terminal = spawnInPty('sh', ['-c', line, process.execPath, BIN], { env: { PATH: process.env.PATH, ...env } })
  let screen = ''
  terminal.onData((text) => (screen += text))
  await t.resolves(until('its output', () => screen.includes('ran')))
})

t.test('on a terminal, the program has one: colours, size, keys and Ctrl-C', async (t) => {
  const script = `
    const say = (what) => console.log(what, process.stdout.hasColors(), process.stdout.columns + 'x' + process.stdout.rows)
    process.stdout.on('resize', () => say('resized'))
    process.stdin.on('data', (line) => console.error(new RangeError('typed ' + line.toString().trim())))
    process.on('SIGINT', () => { console.log('.'.repeat(200000) + 'bye'); process.exit(5) })
    say('started')`
  const terminal = spawnInPty(process.execPath, [BIN, ...node('tty', script)], {
    cols: 91,
    rows: 17,
    name: 'xterm-256color',
    env: { PATH: process.env.PATH, ...env },
  })
  let screen = ''
  terminal.onData((text) => (screen += text))
  const exit = new Promise((resolve) => terminal.onExit(resolve))
  const shows = (pattern) => until(String(pattern), () => pattern.test(screen))

  await shows(/started \x1b\[33mtrue\x1b\[39m 91x17\r\n/)
  terminal.resize(60, 20)
  await shows(/resized .* 60x20/)
  terminal.write('grüß\r')
  t.match(await until('the error', async () => (await errorsOf('tty'))[0]), {
    category: 'RangeError',
    message: 'typed grüß',
  })
  terminal.write('\x03')
  t.equal((await exit).exitCode, 5)
  t.ok(screen.includes(`${'.'.repeat(200_000)}bye`), 'the last output is not lost')
  t.equal((await errorsOf('tty')).length, 1)
})
