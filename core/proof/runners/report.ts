import type { TestReport } from './runner.js'

export type Outcome = 'passed' | 'failed' | 'skipped'

export interface TestResult {
  name: string
  outcome: Outcome
}

/** A report that counts these results. */
export function reportOf(runner: string, results: TestResult[] = []): TestReport {
  const namesOf = (outcome: Outcome): string[] =>
    results.filter((result) => result.outcome === outcome).map(({ name }) => name)
  const passedNames = namesOf('passed')
  const failedNames = namesOf('failed')
  const skipped = results.length - passedNames.length - failedNames.length
  return {
    runner,
    passed: passedNames.length,
    failed: failedNames.length,
    skipped,
    passedNames,
    failedNames,
    errors: [],
  }
}

/** The sum of several runs. Undefined if there are none. */
export function mergeReports(reports: TestReport[]): TestReport | undefined {
  if (reports.length === 0) return undefined
  const sum = (outcome: Outcome): number => reports.reduce((total, report) => total + report[outcome], 0)
  return {
    runner: [...new Set(reports.flatMap(({ runner }) => runner.split(', ')))].join(', '),
    passed: sum('passed'),
    failed: sum('failed'),
    skipped: sum('skipped'),
    passedNames: reports.flatMap(({ passedNames }) => passedNames),
    failedNames: reports.flatMap(({ failedNames }) => failedNames),
    errors: reports.flatMap(({ errors }) => errors),
  }
}
