import type { PrintedError, RawFrame } from '../../stack/parse.js'
import { dedent, indentOf, sectionsFrom, until } from './lines.js'
import { splitHeading, tracebackError } from './thrown.js'

const CHAINED = /^(?:The above exception was the direct cause|During handling of the above exception)/
// shop/cart.py:36: in total    (short form, above its source)
// shop/cart.py:11: TypeError   (long form, below its source; only the last has the type)
const LOCATION = /^([^\s>].*?\.py|<.+>):(\d+):(?: in (\S+)| (\w+))?$/
// The long form prints a function from its first line, with a margin that JUnit XML trims off the very first.
const DEFINITION = /^(?:[> ] {3})?(?:async )?def (\w+)/
const OUTSIDE_FUNCTION = /^[> ] {3}[^\s)#]/
// E       TypeError: object of type 'NoneType' has no len()
const EXPLANATION = /^E(?: {3}|$)/

/** The errors of one failed test, in any of pytest's traceback styles. Of a chain, the outermost comes first. */
export function pytestErrors(lines: string[]): PrintedError[] {
  if (!lines.some((line) => EXPLANATION.test(line))) return tracebackError(lines)
  return [until(lines, CHAINED), ...sectionsFrom(lines, CHAINED)].flatMap(readTraceback).reverse()
}

function readTraceback(lines: string[]): PrintedError[] {
  const frames: RawFrame[] = []
  const explanation: string[] = []
  let defined = ''
  let shortType = ''
  for (const line of lines) {
    const [, file, number, name, type] = LOCATION.exec(line) ?? []
    if (EXPLANATION.test(line)) {
      explanation.push(line.slice(1))
    } else if (file) {
      frames.push({ language: 'python', file, function: name ?? defined, line: Number(number) })
      shortType = type ?? ''
      defined = ''
    } else {
      defined = DEFINITION.exec(line)?.[1] ?? (OUTSIDE_FUNCTION.test(line) ? '' : defined)
    }
  }
  if (frames.length === 0) return []
  const { type, message } = splitHeading(dedent(explanation, indentOf(explanation[0] ?? '')).join('\n'))
  // A failed `assert` is explained without its type.
  return [{ type: type || shortType, message, frames: frames.reverse() }]
}
