import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, existsSync, openSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import tap from 'tap'
import plugin from '../../plugins/sandboxes/bubblewrap/index.js'
import { scratch } from '../support/files.js'
import { needs } from '../support/programs.js'

const MiB = 1024 ** 2
const LIMITS = { seconds: 60, memoryBytes: 2048 * MiB, processes: 512, outputBytes: MiB }
const test = (name, body) => tap.test(name, needs('bwrap', 'python3'), body)

/** `hostEnv` is Darn's own environment while the plugin is created. */
function create(options = {}, hostEnv = {}) {
  const original = process.env
  process.env = { ...original, ...hostEnv }
  try {
    return plugin.create(plugin.options.parse(options), { log: console, configDirectory: '/' })
  } finally {
    process.env = original
  }
}

const standard = create()

function run(command, { sandbox = standard, limits, ...job } = {}) {
  const defaults = { directory: scratch(), env: {}, network: false, signal: new AbortController().signal }
  return sandbox.run({ ...defaults, command, limits: { ...LIMITS, ...limits }, ...job })
}

function runInOwnProcess(command, directory, stdio) {
  const script = `import plugin from '${new URL('../../plugins/sandboxes/bubblewrap/index.js', import.meta.url)}'
    const job = { ...JSON.parse(process.argv[1]), signal: new AbortController().signal }
    await plugin.create(plugin.options.parse({}), { log: console }).run(job)`
  const job = JSON.stringify({ command, directory, env: {}, network: false, limits: LIMITS })
  return spawn(process.execPath, ['--input-type=module', '-e', script, job], { stdio })
}

const exited = (output, exitCode = 0) => ({ kind: 'exited', exitCode, output })

function programs(files) {
  const folder = scratch(files)
  for (const [path, text] of Object.entries(files)) if (text.startsWith('#!')) chmodSync(join(folder, path), 0o755)
  return folder
}

/** A command that leaves children behind, all of which can be told from other processes by `mark`. */
function lingering(ending) {
  const mark = randomUUID()
  const child = (name) => `sh -c 'touch ${name}; sleep 100; :' ${mark} &`
  const command = `${child('a')} setsid ${child('b')} until [ -e a -a -e b ]; do sleep 0.01; done; touch up; ${ending}`
  const directory = scratch()
  return { mark, command, directory, up: () => until(() => existsSync(join(directory, 'up'))) }
}

function processesWith(mark) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const args = readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0')
      return args.some((arg) => arg.includes(mark)) ? [{ pid: Number(pid), args }] : []
    } catch {
      return []
    }
  })
}

async function until(condition) {
  for (let attempt = 0; attempt < 1500 && !condition(); attempt++) await sleep(20)
}

test('a command works in /repo, and its changes stay', async (t) => {
  const directory = scratch({ 'in.txt': 'hello\n' })
  chmodSync(directory, 0o700)
  const result = await run('pwd; cat in.txt; echo "$GREETING" > out.txt', { directory, env: { GREETING: 'a b' } })
  t.same(result, exited('/repo\nhello\n'))
  t.equal(readFileSync(join(directory, 'out.txt'), 'utf8'), 'a b\n')
})

test('both outputs arrive in the order written', async (t) => {
  t.same(await run('echo 1; echo 2 >&2; echo 3 > /dev/stdout; echo 4 > /dev/stderr'), exited('1\n2\n3\n4\n'))
})

test('Node and Python find a user, a home, shared memory and localhost', async (t) => {
  const directory = scratch({
    'serve.cjs': `const server = require('http').createServer((_, response) => response.end(require('os').userInfo().username))
      server.listen(0, async () => {
        console.log(await (await fetch('http://localhost:' + server.address().port)).text())
        process.exit()
      })`,
  })
  const python = `python3 -c 'import multiprocessing, os; multiprocessing.Lock(); print(os.getuid() != 0)'`
  t.same(await run(`node serve.cjs && ${python} && touch ~/a /tmp/a`, { directory }), exited('sandbox\nTrue\n'))
})

test("the host's files are out of sight, unless listed in read_only", async (t) => {
  const folder = scratch({ secret: 'host-secret' })
  chmodSync(folder, 0o777)
  t.match(await run(`cat ${folder}/secret`), { exitCode: 1, output: /No such file/ })
  t.match(await run('ls /etc/shadow'), { output: /No such file/ })

  const sandbox = create({ read_only: [folder] })
  t.same(await run(`cat ${folder}/secret`, { sandbox }), exited('host-secret'))
  t.match(await run(`touch ${folder}/new`, { sandbox }), { exitCode: 1, output: /Read-only/ })
})

test("the host's environment is out of sight, in /proc too", async (t) => {
  process.env.DARN_TEST_SECRET = 'host-secret'
  t.teardown(() => delete process.env.DARN_TEST_SECRET)
  const { output } = await run('env; cat /proc/[0-9]*/environ', { sandbox: create(), env: { GIVEN: 'yes' } })
  t.match(output, 'GIVEN=yes\0')
  t.notMatch(output, 'host-secret')
})

test('a file that was left open for Darn is out of reach', async (t) => {
  const secret = openSync(join(scratch({ secret: 'host-secret' }), 'secret'), 'r')
  const directory = scratch()
  const stdio = [...Array(99).fill('ignore'), secret]
  await once(runInOwnProcess(`python3 -c 'import os; print(os.read(99, 20))' > read`, directory, stdio), 'exit')
  t.equal(readFileSync(join(directory, 'read'), 'utf8'), "b''\n")
})

test('nothing written outside the folder lasts', async (t) => {
  const outside = scratch()
  chmodSync(outside, 0o777)
  const directory = scratch()
  symlinkSync(outside, join(directory, 'link'))
  const refused = await run('for to in link / /usr /etc /dev; do touch $to/new 2>/dev/null && echo $to; done; :', {
    directory,
  })
  t.same(refused, exited(''))
  t.same(await run(`mkdir -p ${outside} 2>/dev/null; touch ~/new ${outside}/new 2>/dev/null; ls ~`), exited('new\n'))
  t.same(readdirSync(outside), [])
  t.same(await run('test -e ~/new'), exited('', 1))
})

test("the host's loopback is reachable only with network", async (t) => {
  const server = createServer((_, response) => response.end('reached')).listen(0, '127.0.0.1')
  t.teardown(() => server.close())
  await once(server, 'listening')
  const command = `node -e 'fetch("http://127.0.0.1:${server.address().port}")
    .then((response) => response.text(), (error) => error.cause.code).then(console.log)'`
  t.same(await run(command), exited('ECONNREFUSED\n'))
  t.same(await run(command, { network: true }), exited('reached\n'))
})

test('toolchains in a private home folder run, without what lies beside them', async (t) => {
  const says = (text) => `#!/bin/sh\necho ${text}\n`
  const home = programs({
    '.nvm/versions/node/v1/bin/node': says('nvm'),
    '.nvm/versions/node/v1/lib/node_modules/npm/index.js': '',
    '.nvm/versions/node/v1/etc/npmrc': 'host-secret',
    '.rbenv/shims/ruby': '#!/bin/sh\nexec "$RBENV_ROOT/versions/1/bin/ruby"\n',
    '.rbenv/versions/1/bin/ruby': says('rbenv'),
    '.rbenv/versions/1/etc/npmrc': 'host-secret',
    '.cargo/bin/rustup': '#!/bin/sh\ncat "$RUSTUP_HOME/settings.toml"\n',
    '.cargo/credentials.toml': 'host-secret',
    '.rustup/settings.toml': 'rustup\n',
    '.sdkman/candidates/java/1/bin/java': says('sdkman'),
    '.sdkman/candidates/java/1/release': '',
    'project/bin/deploy': says('host-secret'),
    'project/.env': 'host-secret',
    '.npmrc': 'host-secret',
  })
  symlinkSync('1', join(home, '.sdkman/candidates/java/current'))
  chmodSync(home, 0o700)
  const folders = [
    '.nvm/versions/node/v1/bin',
    '.rbenv/shims',
    '.cargo/bin',
    '.sdkman/candidates/java/current/bin',
    'project/bin',
    '.',
  ]
  const PATH = [...folders.map((folder) => join(home, folder)), process.env.PATH].join(':')
  const sandbox = create({}, { HOME: home, RUSTUP_HOME: undefined, PATH })

  t.same(await run('node; ruby; rustup; java', { sandbox }), exited('nvm\nrbenv\nrustup\nsdkman\n'))
  t.same(await run(`grep -r host-secret ${home}`, { sandbox }), exited('', 1))
})

test('the time limit stops everything and keeps the output', async (t) => {
  const { mark, command, directory } = lingering('echo started; sleep 100')
  const result = await run(command, { directory, limits: { seconds: 2 } })
  t.same(result, { kind: 'stopped', limit: 'time', output: 'started\n' })
  t.same(processesWith(mark), [])
})

test('memory is limited', async (t) => {
  const limits = { memoryBytes: 128 * MiB }
  const python = (script) => run(`python3 -c 'import os, time\n${script}'`, { limits })
  t.match(await python('bytearray(200 << 20)'), { exitCode: 1, output: /MemoryError/ }, 'for one process')
  t.match(
    await python('os.fork(); os.fork(); kept = b"x" * (60 << 20); time.sleep(50)'),
    { kind: 'stopped', limit: 'memory' },
    'for all together',
  )
  t.same(
    await python('kept = b"x" * (60 << 20); os.fork(); os.fork(); time.sleep(1)'),
    exited(''),
    'pages that forks share count once',
  )
  t.match(
    await run('for folder in /tmp ~ /dev/shm; do head -c 50M /dev/zero > $folder/big; done; sleep 50', { limits }),
    { kind: 'stopped', limit: 'memory' },
    'scratch files count',
  )
})

test('processes are limited', async (t) => {
  const script = `import os, time
started = 0
try:
    while started < 60:
        if os.fork() == 0: time.sleep(50); os._exit(0)
        started += 1
except BlockingIOError: pass
print(started)`
  const { output } = await run(`exec python3 -c '${script}'`, { limits: { processes: 20 } })
  t.ok(Number(output) > 10 && Number(output) < 20, `${output.trim()} of 60 started`)
})

test('the size of a file is limited', async (t) => {
  const directory = scratch()
  await run('head -c 2M /dev/zero > big', { directory, sandbox: create({ max_file_bytes: MiB }) })
  t.equal(statSync(join(directory, 'big')).size, MiB)
})

test('long output loses its middle', async (t) => {
  const limits = { outputBytes: 20 }
  const whole = Array.from({ length: 100_000 }, (_, index) => `${index + 1}\n`).join('')
  const expected = `${whole.slice(0, 10)}\n[… ${whole.length - 20} bytes left out …]\n${whole.slice(-10)}`
  t.same(await run('seq 100000', { limits }), exited(expected))
  t.same(await run('printf 123456789é123456789', { limits }), exited('123456789é123456789'))
})

test('a command that fails has exited, whatever it prints or kills', async (t) => {
  const complaint = 'bwrap: No permissions to create new namespace'
  t.same(await run(`echo ${complaint} >&2; exit 1`), exited(`${complaint}\n`, 1))
  t.match(await run('no-such-program'), { kind: 'exited', exitCode: 127 })
  t.same(await run('kill -KILL $$'), exited('', 137))
  t.same(await run('kill -TERM 0'), exited('', 143))
  t.same(await run('kill -INT $PPID; kill -KILL $PPID; exit 3'), exited('', 3))
  t.same(await run('{ echo exited 0 >&3; } 2>/dev/null; exit 4'), exited('', 4))
  t.same(await run('test -e /proc/$$/fd/3'), exited('', 1), "it lacks the supervisor's socket")
})

test('a sandbox that cannot start is lost, with the cure', async (t) => {
  const withPath = (PATH) => ({ sandbox: create({}, { PATH }) })
  t.match(await run('true', withPath(scratch())), { kind: 'lost', reason: /Install the bubblewrap package/ })
  t.match(await run('true', { directory: join(scratch(), 'gone') }), { kind: 'lost', reason: /ENOENT/ })
  t.match(await run('true', { env: { NAME: 'a\0--share-net' } }), { kind: 'lost', reason: /NUL/ })

  const refusingBwrap = programs({ bwrap: '#!/bin/sh\n[ "$1" = --help ] && exit\necho refused >&2; exit 1\n' })
  t.match(await run('true', withPath(refusingBwrap)), { kind: 'lost', reason: /refused.*AppArmor.*seccomp/s })
})

test('a sandbox is lost whichever of its own processes is killed', async (t) => {
  const isOwn = ({ args }) => args.includes('supervisor')
  for (let index = 0, count = 1; index < count; index++) {
    const { mark, command, directory, up } = lingering('sleep 100')
    const running = run(command, { directory })
    await up()
    const own = processesWith(mark).filter(isOwn)
    count = own.length
    process.kill(own[index].pid, 'SIGKILL')
    t.match(await running, { kind: 'lost', reason: /died while the command ran/ })
    t.same(processesWith(mark), [])
  }
})

test('an abort ends everything and rejects with its reason', async (t) => {
  const reason = new Error('lease lost')
  for (const delay of [0, 5, 10, 20, 30, 45, 'until it runs']) {
    const { mark, command, directory, up } = lingering('sleep 100')
    const controller = new AbortController()
    const outcome = run(command, { directory, signal: controller.signal }).catch((error) => error)
    await (typeof delay === 'number' ? sleep(delay) : up())
    controller.abort(reason)
    t.equal(await outcome, reason)
    t.same(processesWith(mark), [])
  }
  await t.rejects(run('true', { signal: AbortSignal.abort(reason) }), reason)
})

test('children in the background end with the command', async (t) => {
  const { mark, command, directory } = lingering('echo done')
  t.same(await run(command, { directory }), exited('done\n'))
  t.same(processesWith(mark), [])
})

test('nothing outlives a Darn that is killed', async (t) => {
  const { mark, command, directory, up } = lingering('sleep 100')
  const darn = runInOwnProcess(command, directory, 'ignore')
  await up()
  t.ok(processesWith(mark).length > 3)
  darn.kill('SIGKILL')
  await until(() => processesWith(mark).length === 0)
  t.same(processesWith(mark), [])
})

test('the caller gets the folder back, and what its links point to is left alone', async (t) => {
  const outside = join(scratch({ file: '' }), 'file')
  chmodSync(outside, 0o400)
  const before = statSync(outside)
  const directory = scratch()
  symlinkSync(outside, join(directory, 'link'))

  const command = 'mkdir locked; echo kept > locked/file; chmod 6000 locked/file; chmod 000 locked .'
  t.same(await run(command, { directory }), exited(''))
  t.equal(readFileSync(join(directory, 'locked/file'), 'utf8'), 'kept\n')
  t.match(statSync(join(directory, 'locked/file')), { uid: process.getuid(), mode: 0o100600 })
  t.equal(statSync(outside).ctimeMs, before.ctimeMs)
  t.doesNotThrow(() => rmSync(directory, { recursive: true }))
})

tap.test('wrong options are refused', async (t) => {
  t.notOk(plugin.options.safeParse({ readOnly: [] }).success)
  t.match(plugin.options.safeParse({ read_only: ['.'] }).error.message, 'must be an absolute path')
  t.match(plugin.options.safeParse({ read_only: [join(scratch(), 'gone')] }).error.message, 'does not exist')
})
