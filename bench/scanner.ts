// The process source's speed beside `grep -cE` on the same file, and its peak memory at 100 MB and at 1 GB.
import { execFileSync } from 'node:child_process'
import { closeSync, mkdtempSync, openSync, readSync, rmSync, statSync, writeSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import plugin from '../plugins/sources/process/index.js'

const MB = 1e6
const RUNS = 5
const GREP_PATTERN = 'Error|ERROR|Exception|Traceback|panic:|WARN|"level":[456]0'

const time = (n) => new Date(1_740_000_000_000 + n * 7).toISOString()
const paths = ['/api/orders', '/api/users/me', '/health', '/assets/index-Dk3v9QxA.js', '/api/cart/lines', '/search']
const path = (n) => paths[n % paths.length]

const ordinary = [
  (n) =>
    `10.0.3.${n % 250} - - [01/Mar/2025:12:00:00 +0000] "GET ${path(n)} HTTP/1.1" 200 ${n % 9000} "-" "Mozilla/5.0 (X11; Linux x86_64)"`,
  (n) =>
    `{"level":30,"time":${1_740_000_000_000 + n},"pid":1,"req":{"method":"GET","url":"${path(n)}"},"ms":${n % 90},"msg":"request completed"}`,
  (n) => `time=${time(n)} level=info msg="batch finished" queue=mail handled=${n % 500}`,
  (n) => `${time(n)}  INFO 4242 --- [exec-${n % 9}] c.e.shop.OrderService : order ${n} was saved`,
  (n) => `web-1  | GET ${path(n)} 200 ${n % 40} ms`,
]
const occasional = [
  (n) => `\x1b[2m12:00:00\x1b[22m \x1b[36m[vite]\x1b[39m \x1b[32mhmr update\x1b[39m /src/Page${n % 30}.tsx`,
  (n) => `✓ built Größen ${n} in 12 ms`,
  (n) => `time=${time(n)} level=info msg="import finished" error_count=0`,
]
const errors = [
  (n) =>
    `TypeError: Cannot read properties of undefined (reading 'id')\n    at show (/app/users.js:${n % 90}:25)${'\n    at next (/app/node_modules/express/lib/router/route.js:149:13)'.repeat(9)}`,
  (n) =>
    `${time(n)} ERROR lookup failed\nTraceback (most recent call last):${'\n  File "/app/views.py", line 15, in plan\n    return PLANS[name]'.repeat(6)}\nKeyError: ${n}`,
  (n) =>
    `{"level":50,"err":{"type":"Error","message":"no row","stack":"Error: no row\\n    at find (/app/db.js:3:${n % 70})"},"msg":"no row"}`,
  (n) => `${time(n)}  WARN 4242 --- [exec-1] c.e.shop.Pool : the pool is nearly exhausted`,
]

/** One line in 25 has colours, is not ASCII or mentions an error, and one in 500 is an error or a warning. */
function writeLog(file) {
  const descriptor = openSync(file, 'w')
  let expected = 0
  for (let n = 0, size = 0; size < 100 * MB; expected++) {
    let text = ''
    for (let line = 1; line < 500; line++) {
      const kinds = line % 25 === 0 ? occasional : ordinary
      text += `${kinds[++n % kinds.length](n)}\n`
    }
    size += writeSync(descriptor, `${text}${errors[expected % errors.length](n)}\n`)
  }
  closeSync(descriptor)
  return expected
}

async function scan(file, repeats) {
  const source = await plugin.create({ rules: [] }, undefined)
  let events = 0
  const reader = source.readOutput({ id: 'bench', emit: () => events++ })
  const chunk = Buffer.alloc(64 * 1024)
  const cpuBefore = process.cpuUsage()
  const started = performance.now()
  for (let repeat = 0; repeat < repeats; repeat++) {
    const descriptor = openSync(file, 'r')
    for (let size; (size = readSync(descriptor, chunk)) > 0;) reader.write(chunk.subarray(0, size), 'stdout')
    closeSync(descriptor)
  }
  reader.end()
  const { user, system } = process.cpuUsage(cpuBefore)
  return {
    events,
    cpuSeconds: (user + system) / 1e6,
    seconds: (performance.now() - started) / 1000,
    peak: (process.resourceUsage().maxRSS * 1024) / MB,
  }
}

/** In a process of its own, so that the peak memory is the scan's. */
function measureScan(file, repeats, expected) {
  const output = execFileSync(process.execPath, [fileURLToPath(import.meta.url), file, String(repeats)])
  const result = JSON.parse(output.toString())
  if (result.events !== expected * repeats) throw new Error(`found ${result.events} of ${expected * repeats} errors`)
  return result
}

function measureGrep(file) {
  const started = performance.now()
  execFileSync('grep', ['-cE', GREP_PATTERN, file], { env: { ...process.env, LC_ALL: 'C' } })
  return (performance.now() - started) / 1000
}

function compare(file) {
  const expected = writeLog(file)
  const size = statSync(file).size / MB
  const runs = Array.from({ length: RUNS }, () => ({ ...measureScan(file, 1, expected), grep: measureGrep(file) }))
  const sorted = (value) => runs.map(value).sort((a, b) => a - b)
  const median = (value) => sorted(value)[RUNS >> 1]
  const spread = (value) =>
    `${median(value).toFixed(0)} MB/s (${sorted(value)[0].toFixed(0)} to ${sorted(value).at(-1).toFixed(0)})`
  const long = measureScan(file, 10, expected)

  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`)
  console.log(`${size.toFixed(0)} MB with ${expected} errors and warnings, median of ${RUNS} runs`)
  console.log(`scanner      ${spread(({ seconds }) => size / seconds)}`)
  console.log(`by CPU time  ${spread(({ cpuSeconds }) => size / cpuSeconds)}`)
  console.log(`grep -cE     ${spread(({ grep }) => size / grep)}`)
  console.log(`ratio        ${median(({ seconds, grep }) => grep / seconds).toFixed(2)}`)
  console.log(`peak memory  ${median(({ peak }) => peak).toFixed(0)} MB at 100 MB, ${long.peak.toFixed(0)} MB at 1 GB`)
}

const [fileToScan, repeatsOfFile] = process.argv.slice(2)
if (fileToScan) console.log(JSON.stringify(await scan(fileToScan, Number(repeatsOfFile))))
else {
  const folder = mkdtempSync(join(tmpdir(), 'darn-bench-'))
  try {
    compare(join(folder, 'mixed.log'))
  } finally {
    rmSync(folder, { recursive: true })
  }
}
