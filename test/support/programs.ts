import { spawnSync } from 'node:child_process'

/** Options for `t.test` that skip it when a program is missing. Under DARN_TEST_STRICT that is a failure. */
export function needs(...programs) {
  const missing = programs.filter((program) => spawnSync('sh', ['-c', 'command -v "$0"', program]).status !== 0)
  if (missing.length === 0) return {}
  if (process.env.DARN_TEST_STRICT) throw new Error(`DARN_TEST_STRICT is set, and ${missing.join(', ')} is missing`)
  return { skip: `needs ${missing.join(', ')}` }
}
