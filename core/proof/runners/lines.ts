// Ways to cut and search a runner's output.

export const indentOf = (line: string): number => line.length - line.trimStart().length

export const dedent = (lines: string[], width: number): string[] =>
  lines.map((line) => line.slice(Math.min(width, indentOf(line))))

/** The first group of each line that matches. */
export const captures = (lines: string[], pattern: RegExp): string[] =>
  lines.flatMap((line) => pattern.exec(line)?.[1] ?? [])

/** Unlike `slice(-count)`, nothing for a count of zero. */
export const lastOf = <T>(items: T[], count: number): T[] => items.slice(Math.max(0, items.length - count))

/** The lines before the first that matches, or all of them. */
export function until(lines: string[], end: RegExp): string[] {
  const index = lines.findIndex((line) => end.test(line))
  return index < 0 ? lines : lines.slice(0, index)
}

/** Each line that matches, with those below it up to the next. */
export function sectionsFrom(lines: string[], start: RegExp): string[][] {
  const sections: string[][] = []
  for (const line of lines) {
    if (start.test(line)) sections.push([])
    sections.at(-1)?.push(line)
  }
  return sections
}

/** Each line that matches, with those above it back to the one before. */
export function sectionsTo(lines: string[], end: RegExp): string[][] {
  return sectionsFrom(lines.toReversed(), end)
    .map((section) => section.reverse())
    .reverse()
}

/** Adds up the numbers before these words in summaries like `4 failed, 1 passed`. */
export function countOf(summaries: string[], ...words: string[]): number {
  return summaries
    .flatMap((summary) => [...summary.matchAll(/\b(\d{1,9}) ([a-z]+)/g)])
    .reduce((total, [, count, word = '']) => total + (words.includes(word) ? Number(count) : 0), 0)
}
