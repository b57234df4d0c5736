import { stableFunction } from '../../stack/identity.js'
import type { PrintedError, RawFrame } from '../../stack/parse.js'
import { splitHeading, splitStack } from './thrown.js'

// > 6 |   return cart.items.length
//     |                     ^
const EXCERPT = /^ +(?:> +)?(?:\d+ )?\|(?: |$)/
const MARKED_LINE = /^ +> +(\d+) \| (.*)/
// Not `invalid` or `ENOENT`, which start messages.
const CLASS_NAME = /^[A-Z].*[a-z]/

/** The error under one of Jest's `●` titles. */
export function jestError(lines: string[]): PrintedError[] {
  const { text, frames: printed } = splitStack(lines.filter((line) => !EXCERPT.test(line)))
  if (printed.length === 0) return []
  const [, number, source = ''] = lines.map((line) => MARKED_LINE.exec(line)).find(Boolean) ?? []
  const frames = withOwnNames(printed, (frame) => {
    const wordAtPosition = /^[\w$]*/.exec(source.slice((frame.column ?? 1) - 1))?.[0]
    return frame.line === Number(number) && wordAtPosition !== stableFunction(frame)
  })
  const typed = { ...splitHeading(text), frames }
  // Jest drops the `Error: ` of a plain Error, so `Stock: none left` can be read both ways.
  const plain = { type: 'Error', message: text, frames }
  if (!CLASS_NAME.test(typed.type)) return [plain]
  return /(?:Error|Exception)$/.test(typed.type) ? [typed] : [typed, plain]
}

/**
 * Through Babel's source maps, Jest names a frame after the word at its position, if there is one, instead of after
 * its function. A method that was renamed so shows it by an alias, and thereby names the frame above:
 *   at length (src/cart.js:6:30)                         is in sumItems
 *   at Object.sumItems [as total] (src/cart.js:18:47)    is in total
 * A name that nothing vouches for is left empty.
 */
export function withOwnNames(frames: RawFrame[], hasOwnName: (frame: RawFrame) => boolean = () => false): RawFrame[] {
  const isCompiled = ({ file }: RawFrame): boolean => !/node_modules\/|^node:|^</.test(file)
  return frames.map((frame, index) => {
    if (!isCompiled(frame) || hasOwnName(frame)) return frame
    const caller = frames[index + 1]
    const calledAs = caller && isCompiled(caller) && aliasOf(caller) ? stableFunction(caller) : ''
    return { ...frame, function: aliasOf(frame) ?? calledAs }
  })
}

const aliasOf = (frame: RawFrame): string | undefined => / \[as ([\w$]+)\]$/.exec(frame.function)?.[1]
