import { deepStrictEqual } from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import fc from 'fast-check'
import t from 'tap'
import { toFault } from '../../core/ingest/event.js'
import { locationOf } from '../../core/stack/identity.js'
import plugin from '../../plugins/sources/process/index.js'
import { fixture, fixturePath } from '../support/files.js'

const validate = (options) => plugin.options['~standard'].validate(options)
const sourceWith = async (options) => plugin.create((await validate(options)).value)
const builtIn = await sourceWith({})

function start(source = builtIn) {
  const events = []
  const reader = source.readOutput({ id: 'web', emit: (event) => events.push(event) })
  const write = (text, stream = 'stdout') => reader.write(Buffer.from(text), stream)
  return { events, write, idle: reader.idle, end: reader.end }
}

function scan(text, { exit, source } = {}) {
  const { events, write, end } = start(source)
  write(text)
  end(exit)
  return events
}

/** As the errors view has it, with the first line of the message. */
function summary(event) {
  const location = event.location ?? locationOf(toFault(event).frames)
  const [message] = event.error.message.split('\n')
  return `${event.level === 'warning' ? '(warning) ' : ''}${event.error.type}: ${message}${location && ` @ ${location}`}`
}
const found = (text, options) => scan(text, options).map(summary)
const eachLine = (text, change) => text.replace(/.*\n/g, (line) => `${change(line.slice(0, -1))}\n`)

const NODE = 'TypeError: größe is not a function\n    at total (/app/cart.js:2:9)\n    at /app/main.js:7:1\n'
const NODE_FOUND = 'TypeError: größe is not a function @ /app/cart.js:2'
const PYTHON = `Traceback (most recent call last):\n  File "/app/a.py", line 3, in f\n    g()\nKeyError: 'a'\n`
const PYTHON_FOUND = "KeyError: 'a' @ /app/a.py:3"

const RECORDED = {
  'c-asan': ['AddressSanitizer: heap-use-after-free @ /app/b.c:2'],
  'c-assert': ["Assertion: Assertion `1==2' failed @ a.c:2"],
  'cpp-terminate': ['std::out_of_range: no slot 4'],
  'gcc-include': ['Compiler: nope.h: No such file or directory @ d.c:1:10'],
  'gcc-link': ["Linker: undefined reference to `f'"],
  'go-build': [
    'Compiler: "os" imported and not used @ b.go:2:8',
    'Compiler: not enough arguments in call to f @ b.go:4:14',
  ],
  'go-panic': ['panic: assignment to entry in nil map @ /app/a.go:3'],
  'java-logged': [
    'java.lang.NumberFormatException: For input string: "x" @ A.java:1',
    'java.lang.IllegalStateException: no port @ A.java:2',
  ],
  'node-assert': ['AssertionError: Expected values to be strictly deep-equal: @ /app/f.cjs:1'],
  'node-cause': ['Error: no settings @ /app/k.cjs:2'],
  'node-logged': [
    'OutOfStock: no mugs left @ /app/g.cjs:3',
    'TypeError: cart is empty @ /app/g.cjs:4',
    'Quiet: first line @ /app/g.cjs:5',
    'RangeError: too many @ /app/g.cjs:7',
    'Error: nested @ /app/g.cjs:8',
    'DataCloneError: ()=>{} could not be cloned. @ /app/g.cjs:11',
    '(warning) Warning: pool is small',
    "Error: ENOENT: no such file or directory, open '/nope'",
  ],
  'node-missing-module': ["Error: Cannot find module 'left-padd' @ /app/a.cjs:1"],
  'node-oom': ['FatalError: Reached heap limit Allocation failed - JavaScript heap out of memory'],
  'node-syntax': ["SyntaxError: Unexpected token ';' @ /app/b.cjs:2"],
  'node-throw-string': ['Uncaught: out of mugs @ /app/d.cjs:1'],
  'python-group': ['ExceptionGroup: bad rows (2 sub-exceptions) @ /app/g.py:6'],
  'python-logged': [
    '(warning) Warning: root:disk is nearly full',
    "KeyError: 'a' @ /app/a.py:4",
    'ZeroDivisionError: division by zero @ /app/a.py:6',
    'TimeoutError:  @ /app/a.py:7',
    'RuntimeError: bad row @ /app/a.py:12',
  ],
  'python-syntax': ["SyntaxError: expected ':' @ /app/b.py:1"],
  'rust-assert': ['panic: assertion `left == right` failed: sums differ @ a.rs:1:12'],
  rustc: ['E0308: mismatched types @ b.rs:1:30'],
  'tsc-pretty': ["TS2322: Type '(a: number) => void' is not assignable to type '(a: string) => void'. @ a.ts:1:7"],
  'vite-dev': [
    'Error: The following dependencies are imported but could not be resolved:',
    'vite: Failed to resolve import "dayjs" from "main.ts". Does the file exist? @ /app/main.ts:1:14',
    'vite: Expected `:` but found `Identifier` @ bad.ts:1:17',
  ],
  'vite-syntax': ['vite: Expected `:` but found `Identifier` @ main.ts:1:17'],
}

t.test('recorded output gives its errors', async (t) => {
  for (const file of readdirSync(fixturePath('logs')).filter((name) => name.endsWith('.log'))) {
    t.same(found(fixture('logs', file)), RECORDED[file.replace('.log', '')], file)
  }
})

t.test('an event has the whole error and nothing around it', async (t) => {
  t.strictSame(scan(eachLine(`listening\n${NODE}done\n`, (line) => `web-1  | \x1b[31m${line}\x1b[0m`)), [
    {
      source: 'process:web',
      level: 'error',
      error: { type: 'TypeError', message: 'größe is not a function', stack: NODE.trimEnd() },
    },
  ])
  for (const name of ['node-cause', 'python-group', 'rust-assert']) {
    const text = fixture('logs', `${name}.log`)
    t.equal(scan(`before\n${text}after\n`)[0].error.stack.trim(), text.trim(), name)
  }
})

t.test('other forms', async (t) => {
  const forms = [
    ['2025-03-01 12:00:00,123 - billing - ERROR - no card', 'Error: no card'],
    ['2025-03-01 12:00:00.123  WARN 42 --- [exec-1] shop.Pool : low', '(warning) Warning: shop.Pool : low'],
    ['2025/03/01 12:00:00 [error] 7#7: *2 no upstream, client: 10.0.0.1', 'Error: no upstream'],
    ['[2025-03-01 12:00:00 +0000] [42] [ERROR] Worker failed to boot', 'Error: Worker failed to boot'],
    ['[2025-03-01 12:00:00,123: ERROR/MainProcess] Task raised', 'Error: Task raised'],
    ['E, [2025-03-01T12:00:00.123 #42] ERROR -- : no card', 'Error: no card'],
    ['time=12:00 level=ERROR msg="could not \\"save\\"" err="disk full"', 'Error: could not "save": disk full'],
    ['{"level":40,"msg":"slow"}', '(warning) Warning: slow'],
    [JSON.stringify({ level: 50, msg: 'failed', err: { stack: NODE } }), NODE_FOUND],
    [JSON.stringify({ levelname: 'ERROR', message: 'failed', exc_info: PYTHON }), PYTHON_FOUND],
    [`[db] failed: ${NODE}`, NODE_FOUND],
    [`[db] ${NODE}`, NODE_FOUND],
    [`12:00:00 ERROR request failed: ${NODE}`, NODE_FOUND],
    [`WARN retrying\n${NODE}`, `(warning) ${NODE_FOUND}`],
    [`\r 10%|█  |\r 20%|██ |${PYTHON}`, PYTHON_FOUND],
    [`⠋ building\x1b[1G\x1b[0K${NODE}`, NODE_FOUND],
    [
      'Error: Command failed: git pull\nfatal: no remote\n\n    at pull (/app/a.js:1:1)',
      'Error: Command failed: git pull @ /app/a.js:1',
    ],
    [
      'npm error code ENOENT\nnpm error syscall open\nnpm error no package.json\nnpm error See the log',
      'npm: no package.json',
    ],
    ["src/a.ts(3,7): error TS2304: Cannot find name 'b'.", "TS2304: Cannot find name 'b'. @ src/a.ts:3:7"],
    ['✘ [ERROR] Unexpected "}"\n\n    src/a.js:2:1:\n      2 │ }', 'esbuild: Unexpected "}" @ src/a.js:2:1'],
    ['ERROR in ./src/a.js 3:0-28\nModule not found: dayjs', 'webpack: Module not found: dayjs @ src/a.js:3:0'],
    [
      'warning: unused import\n --> src/a.rs:1:5\n  |\n\nwarning: 1 warning emitted',
      '(warning) Compiler: unused import @ src/a.rs:1:5',
    ],
    ['/app/a.py:6: UserWarning: slow\n  warn("slow")', '(warning) UserWarning: slow @ /app/a.py:6'],
    ['/usr/lib/python3.11/ssl.py:6: UserWarning: slow', '(warning) UserWarning: slow'],
    [
      "a.rb:3:in 'f': outer (KeyError)\n\tfrom a.rb:9:in 'g'\na.rb:1:in 'h': inner (IOError)\n\tfrom a.rb:2:in 'f'",
      'KeyError: outer @ a.rb:3',
    ],
    ["NoMethodError (no name):\n\napp/user.rb:3:in `show'", 'NoMethodError: no name @ app/user.rb:3'],
    [
      'PHP Fatal error:  Uncaught PDOException: gone in /app/db.php:2\nStack trace:\n#0 {main}\n\nNext App\\Down: no db in /app/vendor/orm.php:8\nStack trace:\n#0 /app/index.php(4): run()\n#1 {main}',
      'App\\Down: no db @ /app/index.php:4',
    ],
    [
      'PHP Warning:  No $a in /app/a.php on line 3\n\nWarning: No $a in /app/a.php on line 3',
      '(warning) Warning: No $a @ /app/a.php:3',
    ],
  ]
  for (const [text, expected] of forms) t.same(found(text), [expected], expected)
})

t.test('a crash is not taken for the stack of an unrelated warning', async (t) => {
  t.same(found(`WARN cache is cold\n${PYTHON}`), ['(warning) Warning: cache is cold', PYTHON_FOUND])
})

t.test('output that only mentions errors gives nothing', async (t) => {
  const lines = [
    '12:00:00.123 [main] INFO  shop.Pool - ERROR count is 0',
    '[INFO] Tests run: 3, Failures: 0, Errors: 0',
    '  ✓ Error: is handled',
    'ok 3 - ERROR is handled',
    'Set the log level to WARN',
    'error: null',
    'cc -Werror -c src/error.c',
    '{"level":"info","query":{"level":"error"}}',
    'level=info msg="set level=error"',
    'Trace: a TypeError\n    at look (/app/a.js:1:1)',
  ]
  for (const line of lines) t.same(found(line), [], line)
})

t.test('interleaved services and streams stay apart', async (t) => {
  const [node, python] = [NODE, PYTHON].map((text) => text.split('\n'))
  for (const [one, other] of [
    ['web-1  | ', 'jobs-1 | '],
    ['[0] ', '[1] '],
    ['web:dev: ', '@shop/jobs:dev: '],
  ]) {
    const mixed = python.map((line, index) => `${other}${line}\n${one}${node[index] ?? ''}\n`).join('')
    t.same(found(mixed).sort(), [PYTHON_FOUND, NODE_FOUND], one)
  }
  const { events, write, end } = start()
  for (const [index, character] of [...PYTHON].entries()) {
    write(character, 'stderr')
    write(NODE[index] ?? '')
  }
  write(NODE.slice(PYTHON.length))
  end()
  t.same(events.map(summary), [NODE_FOUND, PYTHON_FOUND])
})

t.test('silence completes an error, but not one that is plainly unfinished', async (t) => {
  const { events, write, idle } = start()
  for (const part of [PYTHON.slice(0, 35), PYTHON.slice(35, PYTHON.indexOf('KeyError')), 'KeyErr']) {
    write(part)
    idle()
    t.same(events, [])
  }
  write("or: 'a'\n")
  idle()
  write(NODE.slice(0, -10))
  idle()
  t.same(events.map(summary), [PYTHON_FOUND])
  write(`${NODE.slice(-10)}\x1b[?25h> `)
  idle()
  write('\n')
  idle()
  t.same(
    events.map(({ error }) => `${error.stack}\n`),
    [PYTHON, NODE],
  )
})

t.test('a failed exit is an error, unless one near the end explains it', async (t) => {
  const exit = { code: 3, signal: null }
  t.same(
    scan('12:00:00 loading\n12:00:01 no licence', { exit }).map(({ error }) => error),
    [{ type: 'ProcessExit', message: 'exited with code 3 after "no licence"', stack: 'loading\nno licence' }],
  )
  t.same(found('', { exit: { code: null, signal: 'SIGKILL' } }), ['ProcessExit: killed by SIGKILL'])
  t.same(found('bye\n', { exit: { code: 0, signal: null } }), [])
  t.same(found(NODE, { exit }), [NODE_FOUND])
  t.same(found(`${NODE}npm error Lifecycle script failed\nnpm error code 1\n`, { exit }), [NODE_FOUND])
  t.same(found(NODE + 'ok\n'.repeat(50), { exit }), [NODE_FOUND, 'ProcessExit: exited with code 3 after "ok"'])
  t.equal(found('WARN low\n', { exit }).length, 2)
})

t.test("a user's rules come before the built-in ones", async (t) => {
  const source = await sourceWith({
    rules: [
      { match: '^OOPS (?<message>.*)', contains: 'OOPS', continues: '^ +in (?<file>\\S+):(?<line>\\d+)', type: 'Oops' },
      { match: 'took \\d+ s', level: 'warning' },
      { match: 'ERROR.*favicon', level: 'ignore' },
    ],
  })
  t.same(found(`OOPS no card\n  in pay.lua:4\n12:00:00 query took 9 s\nERROR no favicon\n${NODE}`, { source }), [
    'Oops: no card @ pay.lua:4',
    '(warning) Warning: query took 9 s',
  ])
})

t.test('a bad rule is refused by its key', async (t) => {
  const problem = async (rule) => (await validate({ rules: [rule] })).issues[0]
  t.match(await problem({ match: '(' }), { path: ['rules', 0, 'match'], message: /Unterminated group/ })
  t.match(await problem({ match: 'a', continues: '(?<mesage>.)' }), {
    path: ['rules', 0, 'continues'],
    message: /"mesage"/,
  })
  t.match(await problem({ match: 'a', level: 'loud' }), { path: ['rules', 0, 'level'] })
  t.match(await problem({ match: 'a', colour: 'red' }), { path: ['rules', 0], keys: ['colour'] })
})

t.test('an endless traceback keeps both ends', async (t) => {
  const [event] = scan(PYTHON.replace('\n', `\n${'  File "/app/loop.py", line 1, in again\n'.repeat(50_000)}`))
  t.equal(summary(event), PYTHON_FOUND)
  t.match(event.error.stack, /^Traceback[^]*\.\.\. \d+ lines left out \.\.\.[^]*KeyError: 'a'$/)
  t.ok(event.error.stack.length < 32_768)
})

t.test('a 100 MB line, and events from 100 MB of output, fit in a small heap', async (t) => {
  const script = `
    const { default: plugin } = await import(process.argv[1])
    const events = []
    const reader = plugin.create({}).readOutput({ id: 'web', emit: (event) => events.push(event) })
    const filler = Buffer.alloc(62_500, 'x')
    for (let n = 0; n < 1600; n++) reader.write(filler, 'stdout')
    const chunk = Buffer.concat([filler, Buffer.from('\\nERROR the card service is away\\n')])
    for (let n = 0; n < 1600; n++) reader.write(chunk, 'stdout')
    reader.end()
    console.log(events.length)`
  const url = new URL('../../plugins/sources/process/index.js', import.meta.url).href
  const output = execFileSync(process.execPath, ['--max-old-space-size=32', '--input-type=module', '-e', script, url])
  t.equal(output.toString(), '1600\n')
})

const STAMP = '2025-03-01T12:00:00.123456789Z'
const WRAPPERS = [
  (line) => line,
  (line) => `\x1b[1;31m${line}\x1b[0m`,
  (line) => `\x1b[36mweb-1  | \x1b[0m${line}`,
  (line) => `web-1  | ${STAMP} ${line}`,
  (line) => `[api] ${line}`,
  (line) => `@shop/web:dev: ${line}`,
  (line) => `${STAMP} ${line}`,
  (line) => `${STAMP} stderr P ${line.slice(0, 7)}\n${STAMP} stdout F other\n${STAMP} stderr F ${line.slice(7)}`,
  (line) => JSON.stringify({ log: `${line}\n`, stream: 'stderr', time: STAMP }),
]
const ENCODINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
]
const chunkSizes = fc.array(fc.integer({ min: 1, max: 200 }), { minLength: 1, maxLength: 8 })

function scanInChunks(bytes, sizes) {
  const { events, write, end } = start()
  for (let at = 0, n = 0; at < bytes.length; n++) write(bytes.subarray(at, (at += sizes[n % sizes.length])))
  end()
  return events
}

t.test('chunks, line ends, encodings, colours and prefixes change nothing', async (t) => {
  const logs = [NODE, ...Object.keys(RECORDED).map((name) => `${fixture('logs', `${name}.log`).trimEnd()}\n`)]
  const property = fc.property(
    fc.constantFrom(...logs),
    fc.constantFrom(...WRAPPERS),
    fc.constantFrom('\n', '\r\n', '\r', '\r\r\n'),
    fc.constantFrom(...ENCODINGS),
    chunkSizes,
    (log, wrap, lineEnd, encode, sizes) => {
      const bytes = encode(eachLine(log, wrap).replaceAll('\n', lineEnd))
      deepStrictEqual(scanInChunks(bytes, sizes), scan(log))
    },
  )
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 1500 }))
})

t.test('any bytes give the same events however they are cut', async (t) => {
  const lines = Object.keys(RECORDED).flatMap((name) => fixture('logs', `${name}.log`).split(/(?<=\n)/))
  const scraps = ['\r', '\x1b[', '[a] ', 'a | ', '{"log":"', '{"level":50,"err":[]}\n', `${STAMP} stdout P `]
  const text = fc.oneof(fc.constantFrom(...lines), fc.constantFrom(...scraps))
  const pieces = fc.array(fc.oneof(text, text, fc.uint8Array()), { maxLength: 60, size: 'max' })
  const property = fc.property(pieces, chunkSizes, (parts, sizes) => {
    const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)))
    deepStrictEqual(scanInChunks(bytes, sizes), scan(bytes))
  })
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 1000 }))
})
