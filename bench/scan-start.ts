// How long `darn scan` takes on a small log, beside a Node that does nothing, in turns.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

const RUNS = 41

const folder = mkdtempSync(join(tmpdir(), 'darn-bench-'))
const [log, empty] = [join(folder, 'app.log'), join(folder, 'empty.js')]
writeFileSync(log, `${'GET /health 200\n'.repeat(200)}${new RangeError('the basket is empty').stack}\n`)
writeFileSync(empty, '')

function milliseconds(...args: string[]): number {
  const startedAt = performance.now()
  // With no environment: NODE_EXTRA_CA_CERTS, for one, slows every start of Node and would flatter the ratio.
  execFileSync(process.execPath, args, { env: {} })
  return performance.now() - startedAt
}

const darn = fileURLToPath(new URL('../core/cli/main.js', import.meta.url))
const runs = Array.from({ length: RUNS }, () => ({ scan: milliseconds(darn, 'scan', log), bare: milliseconds(empty) }))
rmSync(folder, { recursive: true })

const median = (key: 'scan' | 'bare'): number => runs.map((run) => run[key]).sort((a, b) => a - b)[RUNS >> 1] ?? 0
console.log(
  `darn scan: ${median('scan').toFixed(0)} ms; bare node: ${median('bare').toFixed(0)} ms; ${(median('scan') / median('bare')).toFixed(2)} times`,
)
