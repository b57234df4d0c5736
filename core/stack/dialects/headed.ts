import type { Dialect, PrintedError, RawFrame } from './dialect.js'

const MAX_MESSAGE_LINES = 40

// TypeError: x is not a function
// Uncaught Error [ERR_STREAM_PREMATURE_CLOSE]: Premature close
// Exception in thread "main" java.lang.IllegalStateException: Invalid port
const HEADING =
  /^(?:Uncaught (?:\(in promise\) )?|Exception in thread "[^"]*" |Caused by: |Suppressed: |\[cause\]: )?([A-Za-z_$][\w$.]*)(?: \[\w+\])?(?::(?: |$)(.*)|$)/
const ERROR_TYPE = /(?:Error|Exception|Throwable|^error)$/
// 2025-03-01 12:00:00 ERROR request failed: TypeError: x is not a function
const HEADING_AFTER_PREFIX = /(?<![\w$.])([\w$.]*(?:Error|Exception))(?: \[\w+\])?: (.*)/

/** The format that V8 and the JVM share: `Type: message`, then a line for each frame. */
export function headedDialect(parseFrame: (line: string) => RawFrame | undefined): Dialect {
  return (lines) => {
    const errors: PrintedError[] = []
    let current: PrintedError | undefined
    let above: string[] = []
    for (const line of lines.map((each) => each.trim())) {
      const frame = parseFrame(line)
      if (frame) {
        if (!current) errors.push((current = { ...readHeading(above.slice(-MAX_MESSAGE_LINES)), frames: [] }))
        current.frames.push(frame)
        above = []
      } else if (!(current && line.startsWith('... '))) {
        current = undefined
        above.push(line)
      }
    }
    return errors
  }
}

/** A message can span lines, so the heading is the nearest line above the frames that names an error type. */
function readHeading(above: string[]): Omit<PrintedError, 'frames'> {
  const patterns = [
    (line: string) => (ERROR_TYPE.test(HEADING.exec(line)?.[1] ?? '') ? HEADING.exec(line) : null),
    (line: string) => HEADING_AFTER_PREFIX.exec(line),
  ]
  for (let index = above.length - 1; index >= 0; index--) {
    for (const pattern of patterns) {
      const [, type, message = ''] = pattern(above[index] ?? '') ?? []
      if (type) return { type, message: [message, ...above.slice(index + 1)].join('\n').trim() }
    }
  }
  const last = above.at(-1) ?? ''
  const [, type = '', message = type ? '' : last] = HEADING.exec(last) ?? []
  return { type, message }
}
