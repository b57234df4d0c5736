// The syntax of TAP.
import { dedent, indentOf } from './lines.js'
import type { Outcome } from './report.js'

/** One `ok` or `not ok` line. */
export interface Point {
  name: string
  outcome: Outcome
  indent: number
  /** Undefined for a bare assertion; empty for a subtest that has only a plan. */
  children: Point[] | undefined
  /** The top level of its YAML block. */
  fields: Map<string, string>
  /** The last comment above it. */
  comment: string | undefined
}

// not ok 2 - totals # time=49.978ms
// A number or a dash is required, since other programs print `ok` too.
const POINT = /^ *(not )?ok(?: \d+(?: -)?| -)( .*)?$/
const PLAN = /^ *1\.\.\d+(?: #.*)?$/
// stack: |-
const FIELD = /^(\w+):(?: (.*))?$/
// '\x1B[31m', "can't", `"it's"`
const QUOTED = /^(['"`])(.*)\1$/
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' }

/** The outermost points. A subtest's points come before its own, indented. */
export function readPoints(lines: string[]): Point[] {
  const points: Point[] = []
  let comment: string | undefined
  let planIndent = 0
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? ''
    const indent = indentOf(line)
    if (line.startsWith('# ')) comment = line.slice(2)
    if (PLAN.test(line)) planIndent = indent
    const match = POINT.exec(line)
    if (!match) continue
    const [name = '', directive = ''] = (match[2] ?? '').split(' # ')
    const children = points.splice(points.findLastIndex((point) => point.indent <= indent) + 1)
    const block = blockAt(lines, index + 1)
    points.push({
      name: name.trim().replace(/\\([\\#])/g, '$1'),
      outcome: /^(?:skip|todo)/i.test(directive) ? 'skipped' : match[1] ? 'failed' : 'passed',
      indent,
      children: children.length > 0 || planIndent > indent ? children : undefined,
      fields: readFields(block),
      comment,
    })
    planIndent = 0
    index += block.length
  }
  return points
}

export const allPoints = (points: Point[]): Point[] =>
  points.flatMap((point) => [...allPoints(point.children ?? []), point])

function blockAt(lines: string[], start: number): string[] {
  const opening = lines[start] ?? ''
  if (!/^ +---$/.test(opening)) return []
  const margin = indentOf(opening)
  const closing = `${' '.repeat(margin)}...`
  const isInside = (line?: string): boolean =>
    line === '' || (line !== undefined && line !== closing && indentOf(line) >= margin)
  let end = start + 1
  while (isInside(lines[end])) end++
  return lines.slice(start, end)
}

/** A YAML parser refuses many of these blocks: Node and tape write values in JavaScript's syntax. */
function readFields([, ...block]: string[]): Map<string, string> {
  const fields: { key: string; value: string; below: string[] }[] = []
  for (const line of dedent(block, indentOf(block[0] ?? ''))) {
    const [, key, value = ''] = FIELD.exec(line) ?? []
    if (key) fields.push({ key, value, below: [] })
    else fields.at(-1)?.below.push(line)
  }
  return new Map(fields.map(({ key, value, below }) => [key, readValue(value, dedent(below, 2).join('\n'))]))
}

function readValue(value: string, below: string): string {
  if (value.startsWith('|')) return below.trimEnd()
  if (value.startsWith('>')) return below.trimEnd().replace(/\n(\n?)/g, (_, blank: string) => blank || ' ')
  const quoted = QUOTED.exec(value)?.[2]
  if (quoted === undefined) return value
  return quoted.replace(/\\(x[\dA-F]{2}|.)/g, (_, escape: string) =>
    escape.length > 1 ? String.fromCharCode(parseInt(escape.slice(1), 16)) : (ESCAPES[escape] ?? escape),
  )
}
