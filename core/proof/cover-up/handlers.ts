import { closingBracket, type SourceText } from '../source-text.js'

/** A place that catches errors. All three parts are from the skeleton. */
export interface Handler {
  /** What follows `catch`, `except` or `rescue`. */
  clause: string
  body: string
  /** The code that it guards. Undefined where that cannot be told, as for a promise's `.catch`. */
  guarded: string | undefined
}

export function findHandlers({ skeleton, indented }: SourceText): Handler[] {
  return indented ? indentedHandlers(skeleton) : [...bracedHandlers(skeleton), ...promiseHandlers(skeleton)]
}

function bracedHandlers(skeleton: string): Handler[] {
  const handlers: Handler[] = []
  for (const { 0: opening, index } of skeleton.matchAll(/\btry\s*(?:\([^{}]{0,500}\)\s*)?\{/g)) {
    let end = closingBracket(skeleton, index + opening.length - 1)
    const guarded = skeleton.slice(index + opening.length, end)
    for (let clause; (clause = /^\}\s*catch\b([^{]*)\{/.exec(skeleton.slice(end, end + 500)));) {
      const start = end + clause[0].length
      end = closingBracket(skeleton, start - 1)
      handlers.push({ clause: clause[1] ?? '', body: skeleton.slice(start, end), guarded })
    }
  }
  return handlers
}

function promiseHandlers(skeleton: string): Handler[] {
  return Array.from(skeleton.matchAll(/\.catch\(/g), ({ 0: opening, index }) => {
    const callback = skeleton.slice(index + opening.length, closingBracket(skeleton, index + opening.length - 1))
    const body = callback.replace(/^\s*(?:async\s*)?(?:function\s*\w*\s*\([^)]*\)|(?:\([^)]*\)|\w+)\s*=>)/, '')
    // `.catch(next)` and `.catch(reject)` pass the error on.
    return { clause: '', body: /^\s*(?:next|reject|done|callback)\s*$/.test(body) ? 'throw' : body, guarded: undefined }
  })
}

function indentedHandlers(skeleton: string): Handler[] {
  const lines = skeleton.split('\n').filter((line) => line.trim() !== '')
  const depthOf = (line = ''): number => line.search(/\S/)
  return lines.flatMap((line, index) => {
    // except ValueError as error: return None      rescue KeyError => error
    const [, clause, inline = ''] = /^\s*except\b([^:]*):(.*)/.exec(line) ?? /^\s*rescue\b(.*)/.exec(line) ?? []
    if (clause === undefined) {
      const [, guarded, body] = /^(.*\S) rescue (.*)/.exec(line) ?? []
      return body === undefined ? [] : { clause: '', body, guarded }
    }
    let [start, end] = [index - 1, index + 1]
    while (depthOf(lines[end]) > depthOf(line)) end++
    while (start > 0 && (depthOf(lines[start]) > depthOf(line) || /^\s*(?:except|rescue)\b/.test(lines[start] ?? '')))
      start--
    let guardedEnd = start + 1
    while (depthOf(lines[guardedEnd]) > depthOf(line)) guardedEnd++
    const guarded = [lines[start]?.replace(/^\s*(?:try:|begin|def .*)/, ''), ...lines.slice(start + 1, guardedEnd)]
    return { clause, body: [inline, ...lines.slice(index + 1, end)].join('\n'), guarded: guarded.join('\n') }
  })
}
