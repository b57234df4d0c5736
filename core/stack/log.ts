import { parseErrors, toLines, type PrintedError } from './parse.js'

// api-1  | 2025-03-01T12:00:00.000000000Z stderr F TypeError: …
const LINE_PREFIX =
  /^(?:[\w.-]+ +\| ?|\[[\w./-]+\] )?(?:\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)(?: |$)(?:std(?:out|err) [FP](?: |$))?)?/
const MAX_JSON_DEPTH = 5

/** The errors in a program's output or a saved log, also under line prefixes and inside JSON records. */
export function errorsInLog(log: string): PrintedError[] {
  const plain = toLines(log).map((line) => line.replace(LINE_PREFIX, ''))
  const inRecords = log.split(/[\r\n]/).flatMap(stacksInRecord)
  return [plain.filter((line) => !line.startsWith('{"')).join('\n'), ...inRecords].flatMap(parseErrors)
}

/** The error that a log ends with, rather than one of its causes. */
export function lastErrorInLog(log: string): PrintedError | undefined {
  return errorsInLog(log).findLast(({ isCause }) => !isCause)
}

/** Structured loggers put a stack in a field of their choosing, so every string of several lines is a candidate. */
function stacksInRecord(line: string): string[] {
  const start = line.indexOf('{"')
  if (start < 0 || !line.includes('\\n')) return []
  try {
    return multilineStrings(JSON.parse(line.slice(start)), MAX_JSON_DEPTH)
  } catch {
    return []
  }
}

function multilineStrings(value: unknown, depth: number): string[] {
  if (typeof value === 'string') return value.includes('\n') ? [value] : []
  if (typeof value !== 'object' || value === null || depth === 0) return []
  return Object.values(value).flatMap((each) => multilineStrings(each, depth - 1))
}
