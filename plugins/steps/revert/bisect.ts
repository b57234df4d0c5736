import type { Commit } from 'darn/plugin'

export type Finding = 'good' | 'bad' | 'unknown'

export interface Range {
  lastGood: Commit
  firstBad: Commit
  /** What lies between them. Empty when `firstBad` is certainly the culprit. */
  untested: Commit[]
}

/** Bounds the work on a history where little can be tested. */
const MAX_UNKNOWN = 12

/** `history` is newest first, and its first commit is known to be bad. Undefined if no good commit is found. */
export async function bisect(
  history: Commit[],
  test: (commit: Commit) => Promise<Finding>,
): Promise<Range | undefined> {
  let bad = 0
  let good: number | undefined
  const unknown = new Set<number>()
  const testAt = async (index: number): Promise<void> => {
    const finding = await test(history[index] as Commit)
    if (finding === 'bad') bad = index
    else if (finding === 'good') good = index
    else unknown.add(index)
  }

  // The release before is the likeliest to work. Failing that, go back in doubling steps.
  const release = history.findIndex(({ tags }, index) => index > 0 && tags.length > 0)
  if (release > 0) await testAt(release)
  const from = bad
  for (let step = 1, reached = from; good === undefined && reached < history.length - 1; step *= 2) {
    reached = Math.min(from + step, history.length - 1)
    if (!unknown.has(reached)) await testAt(reached)
  }

  // A step may have leapt from bad commits over the good ones, to where the application does not start yet.
  while (unknown.size < MAX_UNKNOWN) {
    const end = good ?? Math.min(...[...unknown].filter((index) => index > bad + 1), history.length)
    const middle = (bad + end) / 2
    const open = history.map((_, index) => index).filter((index) => index > bad && index < end && !unknown.has(index))
    const [next] = open.sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle))
    if (next === undefined) break
    await testAt(next)
  }

  if (good === undefined) return undefined
  return { lastGood: history[good] as Commit, firstBad: history[bad] as Commit, untested: history.slice(bad + 1, good) }
}
