// Checks 4 and 5.
import type { Check } from '../../contract/index.js'
import { isTest } from '../../repository/file-kinds.js'
import type { Run } from '../../workspace/runner.js'
import type { TestReport } from '../runners/runner.js'
import { lookForFault } from '../same-error.js'
import { counted, ending, fail, pass, plural, recordRun } from './check.js'
import type { Reproduced, Subject } from './subject.js'

/** The base with the patch alone, and with the reproduction too. */
export interface Patched {
  alone: string
  withReproduction: string
}

export async function checkPassesWithPatch(
  subject: Subject,
  { command }: Reproduced,
  onBase: Run,
  patched: Patched,
): Promise<Check> {
  const { trees, base, fault } = subject
  const run = await subject.run(base, patched.withReproduction, command)
  const runs = [recordRun('base + reproduction + patch', command, run)]

  const { shown } = await lookForFault(fault, run, trees, base, patched.withReproduction)
  // A runner may count one crash twice, as a test and as its file, so only one more pass can be asked for.
  const expected = onBase.report && { ...onBase.report, passed: onBase.report.passed + 1 }
  const objection = shown ? 'still shows the production error' : objectionTo(run, expected)
  if (objection) return fail('passes_with_patch', `It ${objection}.`, runs)
  return pass('passes_with_patch', `With the patch, ${counted(run.report)}.`, runs)
}

/** Why the suite can prove nothing, whatever the patch. */
export function objectionToBaseSuite(onBase: Run): string | undefined {
  return objectionTo(onBase, undefined)
}

export async function checkSuite(
  subject: Subject,
  reproduced: Reproduced,
  onBase: Run,
  patched: Patched,
): Promise<Check> {
  const { base, testCommand } = subject
  const runs = [recordRun('base', testCommand, onBase)]
  const unfit = objectionToBaseSuite(onBase)
  if (unfit) return fail('suite', `Even without the patch, the suite ${unfit}.`, runs)

  // First without the reproduction, whose own tests would make up for lost ones.
  const trees: [on: string, tree: string][] = [['base + patch', patched.alone]]
  const suiteWouldRunIt = [...reproduced.files.keys()].some((path) => isTest(path) && !path.startsWith('.'))
  if (suiteWouldRunIt) trees.push(['base + reproduction + patch', patched.withReproduction])

  for (const [on, tree] of trees) {
    const run = await subject.run(base, tree, testCommand)
    runs.push(recordRun(on, testCommand, run))
    const objection = objectionTo(run, onBase.report)
    if (objection) return fail('suite', `With the patch, the suite ${objection}.`, runs)
  }
  return pass(
    'suite',
    `Without the patch, ${counted(onBase.report)}; ${onBase.report ? 'no fewer' : 'the same'} with it.`,
    runs,
  )
}

/** An exit code of 0 is not enough: the tests must really have run. */
function objectionTo(run: Run, expected: TestReport | undefined): string | undefined {
  const { report } = run
  const failing = report?.failedNames[0] ? `, failing "${report.failedNames[0]}"` : ''
  if (run.exitCode !== 0) return ending(run) + failing
  if (!report) return expected && 'exited with 0 before its runner reported any result'
  if (report.failed > 0) return `exited with 0 although ${plural(report.failed, 'test')} failed`
  if (report.passed === 0) return 'ran no test'
  if (!expected) return undefined
  if (report.passed < expected.passed)
    return `passed ${plural(report.passed, 'test')} where there were ${expected.passed}`
  if (report.skipped > expected.skipped)
    return `skipped ${plural(report.skipped - expected.skipped, 'test')} more than before`
  return undefined
}
