import type { Dialect, PrintedError, RawFrame } from './dialect.js'

const MAX_MESSAGE_LINES = 40

// TypeError: x is not a function
// Uncaught Error [ERR_STREAM_PREMATURE_CLOSE]: Premature close
// Exception in thread "main" java.lang.IllegalStateException: Invalid port
const HEADING =
  /^(?:Uncaught (?:\(in promise\) )?|Exception in thread "[^"]*" |Caused by: |Suppressed: |\[cause\]: )?([A-Za-z_$][\w$.]*)(?: \[\w+\])?(?::(?: |$)(.*)|$)/
const CAUSE = /^(?:Caused by|Suppressed|\[cause\]): |^Emitted 'error' event/
const ERROR_TYPE = /(?:Error|Exception|Throwable|^error)$/
// 2025-03-01 12:00:00 ERROR request failed: TypeError: x is not a function
const HEADING_AFTER_PREFIX = /(?<![\w$.])([\w$.]*(?:Error|Exception))(?: \[\w+\])?: (.*)/

/** The format that V8 and the JVM share: `Type: message`, then a line for each frame. */
export function headedDialect(parseFrame: (line: string) => RawFrame | undefined): Dialect {
  return (lines) => {
    const errors: PrintedError[] = []
    let current: PrintedError | undefined
    let above: string[] = []
    // Node prints an error's causes and members among its properties, in braces after its last frame.
    let inProperties = false
    for (const printed of lines) {
      const line = printed.trim()
      inProperties &&= /^\s|^$/.test(printed)
      const frame = parseFrame(line)
      if (frame) {
        if (!current) {
          const heading = readHeading(above.slice(-MAX_MESSAGE_LINES))
          errors.push((current = { ...heading, isCause: heading.isCause || inProperties, frames: [] }))
        }
        inProperties ||= line.endsWith(' {')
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
  const headingAt = (index: number, [, type = '', message = '']: string[]): Omit<PrintedError, 'frames'> => ({
    type,
    message: [message, ...above.slice(index + 1)].join('\n').trim(),
    isCause: CAUSE.test(above[index] ?? ''),
  })
  for (let index = above.length - 1; index >= 0; index--) {
    const line = above[index] ?? ''
    const whole = HEADING.exec(line)
    const heading = whole && ERROR_TYPE.test(whole[1] ?? '') ? whole : HEADING_AFTER_PREFIX.exec(line)
    if (heading) return headingAt(index, heading)
  }
  // A class with a name of its own, such as `OutOfStock: no mugs left`.
  const named = above.findLastIndex((line) => /^(?:[^:]+: )?(?:[a-z]\w*\.)*[A-Z][\w$]*(?: \[\w+\])?: /.test(line))
  const index = named < 0 ? above.length - 1 : named
  return headingAt(index, HEADING.exec(above[index] ?? '') ?? ['', '', above[index] ?? ''])
}
