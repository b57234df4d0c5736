// Where an error begins: on the line that a rule matched, on a heading above it, or on a log line that introduces it.
import { Draft, type Groups } from './draft.js'
import type { Heading, Rule } from './rules/rule.js'

const PREAMBLE_LINES = 12
// A crash may follow any warning by chance, so only one that speaks of a failure is taken to introduce a stack.
const SPEAKS_OF_FAILURE = /fail|error|exception|retry|could not|cannot|can't|unable|timed? ?out|:$/i
const JVM_TYPE = /^[a-z]\w*\.\w+\./

export interface Start {
  rule: Rule
  line: string
  groups: Groups
}

interface Above {
  /** How many of the lines above belong to the error. */
  count: number
  groups: Groups
}

/** `linesAbove` gives at most so many lines that are not part of an earlier error, in their order. */
export function openDraft({ rule, line, groups }: Start, linesAbove: (count: number) => string[]): Draft {
  const reach = rule.preamble ? PREAMBLE_LINES : Math.max(0, ...(rule.headings ?? []).map(({ within }) => within))
  const lines = reach > 0 ? linesAbove(reach) : []
  const above = rule.preamble ? findPreamble(rule.preamble, lines) : findHeading(rule.headings, lines)
  if (!above) return new Draft(rule, [line], groups)
  return new Draft(rule, [...lines.slice(-above.count), line], { ...above.groups, ...groups })
}

/** One draft of a log line and the stack that starts below it, if the two belong together. */
export function joinDraft(logged: Draft, { rule, line, groups }: Start): Draft | undefined {
  if (!rule.joins || !logged.phase?.introduces) return undefined
  const lines = [...logged.lines.lines(), ...logged.gap]
  const heading = findHeading(rule.headings, lines)
  const headingCount = heading?.count ?? 0
  const between = logged.gap.slice(0, Math.max(0, logged.gap.length - headingCount))
  if (between.some(Boolean)) return undefined

  const found = { ...heading?.groups, ...groups }
  const beginsInLogLine = rule.headings !== undefined && (!heading || headingCount > logged.gap.length)
  const related = beginsInLogLine || SPEAKS_OF_FAILURE.test(logged.message ?? '') || JVM_TYPE.test(found.type ?? '')
  const level = logged.level ?? (logged.rule.level === 'warning' ? 'warning' : undefined)
  if ((level === 'warning' || logged.rule.level === 'ignore') && !related) return undefined

  // Ignoring a log line ignores its stack too.
  const draft = new Draft(logged.rule.level === 'ignore' ? { ...rule, level: 'ignore' } : rule, [...lines, line], found)
  draft.level ??= level
  if (!draft.type) draft.message ??= logged.message
  return draft
}

function findHeading(headings: Heading[] | undefined, lines: string[]): Above | undefined {
  for (const { line: pattern, within } of headings ?? []) {
    for (let count = 1; count <= Math.min(within, lines.length); count++) {
      const match = pattern.exec(lines.at(-count) ?? '')
      if (!match) continue
      const groups: Groups = { ...match.groups }
      const rest = lines.slice(lines.length - count + 1).map((line) => line.trim())
      if (groups.type) groups.message = [groups.message ?? '', ...rest].join('\n')
      return { count, groups }
    }
  }
  return undefined
}

function findPreamble(preamble: RegExp, lines: string[]): Above | undefined {
  const match = lines.length > 0 && preamble.exec(`${lines.join('\n')}\n`)
  return match ? { count: match[0].split('\n').length - 1, groups: { ...match.groups } } : undefined
}
