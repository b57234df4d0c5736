import type { Hunk } from './hunks.js'

/** From here up, a line counts as another one moved and edited. */
const ALIKE = 0.5
const MIN_WORDS = 3
/** Comparing every line with every other is quadratic, so a commit larger than this is not taken apart. */
const MAX_LINES = 2000

const wordsOf = (lines: string[]): Set<string>[] =>
  lines.map((line) => new Set(line.match(/\w+/g))).filter(({ size }) => size >= MIN_WORDS)

function likeness(line: Set<string>, others: Set<string>[]): number {
  return others.reduce((best, other) => {
    const shared = [...line].filter((word) => other.has(word)).length
    return Math.max(best, shared / (line.size + other.size - shared))
  }, 0)
}

/**
 * Groups the hunks that are two ends of one move, keeping the order. Undoing only the end that adds the code would
 * delete it altogether, and a replay that looks only at the answer might never notice.
 */
export function withMovesTogether(hunks: Hunk[]): Hunk[][] {
  const read = hunks.map((hunk) => ({ hunk, added: wordsOf(hunk.added), removed: wordsOf(hunk.removed) }))
  if (read.reduce((sum, { added, removed }) => sum + added.length + removed.length, 0) > MAX_LINES) return [hunks]

  const groupOf = new Map(hunks.map((hunk) => [hunk, [hunk]]))
  for (const to of read) {
    for (const from of read) {
      const isMove = to.added.some(
        (line) => likeness(line, from.removed) >= ALIKE && likeness(line, from.removed) > likeness(line, to.removed),
      )
      const joined = isMove ? [...new Set([...(groupOf.get(to.hunk) ?? []), ...(groupOf.get(from.hunk) ?? [])])] : []
      for (const hunk of joined) groupOf.set(hunk, joined)
    }
  }
  return [...new Set(groupOf.values())]
}
