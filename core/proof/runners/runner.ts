import type { PrintedError } from '../../stack/parse.js'

/** What a test runner said about one run. */
export interface TestReport {
  /** For people: `node:test`, `pytest`… */
  runner: string
  passed: number
  /** Errors included. */
  failed: number
  /** Todo and expected failures included. */
  skipped: number
  /** The names of single tests, where the runner printed them. Either list may be incomplete. */
  passedNames: string[]
  failedNames: string[]
  /** What the failed tests threw, where the runner prints that in a form of its own. */
  errors: PrintedError[]
}

/** Reads one runner's output, without colours. Undefined if that runner did not write it. */
export type Runner = (lines: string[]) => TestReport | undefined
