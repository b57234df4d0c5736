import type { FixContext, Offers, Patch, Reproduction } from 'darn/plugin'
import { doubtAbout } from './doubts.js'
import { hunksOf, undo, type Hunk } from './hunks.js'
import { withMovesTogether } from './moves.js'
import { expectedStatus } from './replay.js'
import { workingSubsets } from './subsets.js'

/** Offers the sets of the culprit's hunks whose undoing passes the reproduction, smallest first. */
export async function* smallestReverts(context: FixContext, reproduction: Reproduction): Offers<Patch> {
  const { workspace, fault, analysis, progress } = context
  const culprit = analysis.culprit ?? ''
  const short = culprit.slice(0, 7)
  const hunks = await hunksOf(workspace, culprit, fault)
  if (hunks.length === 0) return `Commit ${short} changed only what no patch may touch, such as dependencies.`

  const works = async (groups: Hunk[][]): Promise<boolean> => {
    const subset = groups.flat()
    const trial = await workspace.run(
      workspace.base,
      [{ files: reproduction.files }, undo(culprit, subset)],
      reproduction.command,
    )
    const passed = trial.kind === 'ran' && trial.passed
    const result =
      trial.kind === 'conflict' ? 'conflicts with later commits' : passed ? 'passes the reproduction' : 'is not enough'
    await progress(
      `Undoing ${subset.length > 3 ? `${subset.length} hunks` : subset.map(placeOf).join(' and ')} ${result}.`,
    )
    return passed
  }

  let offered = false
  for await (const groups of workingSubsets(withMovesTogether(hunks), works)) {
    const subset = groups.flat()
    const doubt = doubtAbout(groups, expectedStatus(reproduction))
    offered = true
    const kept = hunks.length - subset.length
    yield {
      ...undo(culprit, subset),
      title: `Fix ${fault.type} by reverting ${kept > 0 ? 'part of ' : ''}${short}`,
      summary:
        `This undoes what ${short} changed at ${subset.map(placeOf).join(', ')}` +
        (kept > 0 ? `, and keeps its ${kept === 1 ? 'other hunk' : `${kept} other hunks`}.` : '.') +
        ` ${doubt ?? 'Whatever those lines were meant to achieve is undone with them.'}`,
      confidence: doubt && analysis.confidence === 'high' ? 'medium' : analysis.confidence,
    }
  }
  return offered
    ? `No revert of ${short} passes the gate.`
    : `No set of the hunks of ${short} makes the reproduction pass when undone.`
}

const placeOf = ({ file, at }: Hunk): string => `${file.path}:${at + 1}`
