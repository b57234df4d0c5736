// One error, in lines known to hold nothing else. That settles what a search through a log has to guess: where a
// message of several lines starts and ends.
import { python } from '../../stack/dialects/python.js'
import { parseStack, type PrintedError } from '../../stack/parse.js'
import { dedent, indentOf, until } from './lines.js'

// AssertionError [ERR_ASSERTION]: no
// shop.Cart$OutOfStock: only 2 left
const HEADING = /^([A-Za-z_$][\w$.<>]*)(?: \[\w+\])?(?::\s|:?$)/
// at sumItems (/repo/src/cart.js:6:30)
// at Array.map (<anonymous>)
// at shop.Cart.validate(Cart.java:5)
const FRAME = /^\s+at .*(?::\d+:\d+|:\d+\)|\((?:<anonymous>|native|Native Method|Unknown Source)\))(?: \{| ~?\[.*\])?$/

export function splitHeading(text: string): Omit<PrintedError, 'frames'> {
  const [heading = '', type = ''] = HEADING.exec(text) ?? []
  return { type, message: text.slice(heading.length).trim() }
}

/** The text above a V8 or JVM stack, and its frames. */
export function splitStack(lines: string[]): { text: string; frames: PrintedError['frames'] } {
  const above = until(lines, FRAME)
  const margin = indentOf(above.find(Boolean) ?? '')
  const stack = until(lines.slice(above.length), /^(?!\s)/)
  return { text: dedent(above, margin).join('\n').trim(), frames: parseStack(stack.join('\n')) }
}

/** `Type: message` above a V8 or JVM stack. Nothing if there are no frames. */
export function headedError(lines: string[]): PrintedError[] {
  const { text, frames } = splitStack(lines)
  return frames.length > 0 ? [{ ...splitHeading(text), frames }] : []
}

/** The last error of a Python traceback, whose message runs to the end of the lines. */
export function tracebackError(lines: string[]): PrintedError[] {
  const [outermost] = python(lines)
  if (!outermost) return []
  const below = lines.slice(lines.findLastIndex((line) => line.startsWith('  File "')))
  const ending = splitHeading(below.slice(until(below, /^\S/).length).join('\n'))
  return ending.type === outermost.type ? [{ ...outermost, ...ending }] : [outermost]
}
