import type { Dialect, RawFrame } from './dialect.js'
import { headedDialect } from './headed.js'

const POSITION = /:(\d+)(?::(\d+))?$/
const WITHOUT_POSITION = /^(?:<anonymous>|native|unknown location|\[native code\]|index \d+)$/

function frameAt(location: string, name: string): RawFrame | undefined {
  if (WITHOUT_POSITION.test(location)) return { language: 'javascript', file: '<anonymous>', function: name }
  const position = POSITION.exec(location)
  // Rust's backtraces have the same form.
  if (!position || location.endsWith('.rs', position.index)) return undefined
  return {
    language: 'javascript',
    file: location.slice(0, position.index),
    function: name,
    line: Number(position[1]),
    column: position[2] === undefined ? undefined : Number(position[2]),
  }
}

/**
 * What follows `at ` in a V8 frame:
 *   async Cart.total [as sum] (/app/cart.js:4:34)
 *   file:///app/cart.js:7:60
 *   eval (eval at run (/app/a.js:1:2), <anonymous>:1:1)
 */
export function parseV8Call(text: string): RawFrame | undefined {
  // Node prints an error's own properties after its last frame, opening them on the same line.
  const call = text.replace(/^async /, '').replace(/ \{$|,$/, '')
  const open = call.endsWith(')') ? call.indexOf(' (') : -1
  if (open < 0) return /^[\d\s:T-]+$/.test(call) ? undefined : frameAt(call, '')
  const location = call.slice(open + 2, -1)
  return frameAt(location.startsWith('eval at ') ? '<anonymous>' : location, call.slice(0, open))
}

export const v8: Dialect = headedDialect((line) => (line.startsWith('at ') ? parseV8Call(line.slice(3)) : undefined))

// countItems@https://shop.example/cart.js:31:10
// map@[native code]
// https://shop.example/cart.js:2:5            (Safari, for a function without a name)
const NAME_AT_LOCATION =
  /^(?:((?:[^@\s]*|global code|module code|eval code|[gs]et \S+|\w+ (?:handler|callback)\*[^@\s]*))@)?((?:[a-z][a-z-]*:\/|blob:|\/|debugger eval code|\[native code\]$).*)$/

/** Firefox and Safari. */
export const gecko: Dialect = headedDialect((line) => {
  const [, name = '', location] = NAME_AT_LOCATION.exec(line) ?? []
  if (!location) return undefined
  // A bare path with a line number is far more often a compiler's or Node's pointer to a source line.
  if (!line.includes('@') && !/^(?!file:)[a-z-]+:\/\/\S+:\d+:\d+$|^\[native code\]$/.test(line)) return undefined
  return frameAt(/ line \d+ > /.test(location) ? '<anonymous>' : location, name)
})
