import type { Dialect, PrintedError } from './dialect.js'

const START = /Traceback \(most recent call last\):$/
//   File "/app/stats.py", line 5, in summarise
const FRAME = /^\s*File "([^"]+)", line (\d+)(?:, in (.+))?$/
// psycopg.errors.UniqueViolation: duplicate key value
const ENDING = /^([A-Za-z_][\w.<>]*)(?::(?: |$)(.*)|$)/
const CHAINED = /^(?:The above exception was the direct cause|During handling of the above exception)/
// An exception group draws a margin around each member.
const GROUP_MARGIN = /^ +[|+] /

export const python: Dialect = (lines) => {
  const errors: PrintedError[] = []
  let open: PrintedError | undefined
  let frameIndent = 0
  const chain: PrintedError[] = []
  let chained = false

  const begin = (): PrintedError => {
    // Python prints causes first.
    if (!chained) errors.push(...chain.splice(0).reverse())
    chained = false
    const error = { type: '', message: '', frames: [] }
    chain.push(error)
    return error
  }

  for (const line of lines.map((each) => each.replace(GROUP_MARGIN, ''))) {
    const text = line.trim()
    const indent = line.length - line.trimStart().length
    const [, file, number, name = ''] = FRAME.exec(line) ?? []
    if (START.test(text)) {
      open = begin()
    } else if (CHAINED.test(text)) {
      chained = true
    } else if (file) {
      open ??= begin()
      open.frames.push({ language: 'python', file, function: name.trim(), line: Number(number) })
      frameIndent = indent
    } else if (open?.frames.length && text && indent <= frameIndent) {
      const [, type, message = ''] = ENDING.exec(text) ?? []
      if (!type) continue
      Object.assign(open, { type, message })
      open = undefined
    }
  }
  return [...errors, ...chain.reverse()]
    .filter(({ frames }) => frames.length > 0)
    .map((error) => ({ ...error, frames: error.frames.reverse() }))
}
