import type { Dialect, PrintedError } from './dialect.js'

const START = /Traceback \(most recent call last\):$/
//   File "/app/stats.py", line 5, in summarise
const FRAME = /^\s*File "([^"]+)", line (\d+)(?:, in (.+))?$/
// psycopg.errors.UniqueViolation: duplicate key value
const ENDING = /^([A-Za-z_][\w.<>]*)(?::(?: |$)(.*)|$)/
const CHAINED = /^(?:The above exception was the direct cause|During handling of the above exception)/
// An exception group draws a margin around itself, and a deeper one around each member.
const GROUP_MARGIN = /^ +[|+] /
const MEMBER_MARGIN = /^ {4,}\| /

/** Only a message's first line is read: nothing marks where it ends and the log goes on. */
export const python: Dialect = (lines) => {
  // Python prints causes first and the throw last, so each of these is built backwards.
  const chains: PrintedError[][] = []
  let open: PrintedError | undefined
  let frameIndent = 0
  let chained = false

  for (const printed of lines) {
    const line = printed.replace(GROUP_MARGIN, '')
    const text = line.trim()
    const indent = line.length - line.trimStart().length
    const [, file, number, name = ''] = FRAME.exec(line) ?? []
    if (START.test(text) || (file && !open)) {
      open = { type: '', message: '', frames: [], isCause: MEMBER_MARGIN.test(printed) }
      if (chained) chains.at(-1)?.push(open)
      else chains.push([open])
      chained = false
    }
    if (CHAINED.test(text)) {
      const cause = chains.at(-1)?.at(-1)
      if (cause) cause.isCause = chained = true
    } else if (file) {
      open?.frames.push({ language: 'python', file, function: name.trim(), line: Number(number) })
      frameIndent = indent
    } else if (open?.frames.length && indent <= frameIndent) {
      const [, type, message = ''] = ENDING.exec(text) ?? []
      if (!type) continue
      Object.assign(open, { type, message })
      open = undefined
    }
  }
  return chains
    .flatMap((chain) => chain.reverse())
    .filter(({ frames }) => frames.length > 0)
    .map((error) => ({ ...error, frames: error.frames.reverse() }))
}
