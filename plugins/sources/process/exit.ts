import type { Finding } from './finding.js'
import { cutMiddle, detached } from './text/cut.js'
import { withoutPrefix } from './text/prefix.js'
import { fromRaw } from './text/raw.js'
import type { Recent } from './text/recent.js'

/** An error among this many last lines explains an exit. Package managers and make add about ten of their own. */
const LAST_LINES = 25
const MAX_LINE = 400

export interface Exit {
  code: number | null
  signal: string | null
}

/** The error of a program that failed without printing one. `lastErrorEnd` is a position in `output`. */
export function unexplainedExit({ code, signal }: Exit, output: Recent, lastErrorEnd: number): Finding | undefined {
  if (!signal && !code) return undefined
  const lines: string[] = []
  let position = output.end
  for (const printed of output.linesBefore(output.end)) {
    if (position <= lastErrorEnd) return undefined
    position -= printed.length + 1
    const { text } = withoutPrefix(fromRaw(printed))
    if (text && lines.unshift(cutMiddle(text, MAX_LINE)) === LAST_LINES) break
  }
  const how = signal ? `killed by ${signal}` : `exited with code ${code}`
  const last = lines.at(-1)?.trim()
  return {
    level: 'error',
    type: 'ProcessExit',
    message: detached(last ? `${how} after "${last}"` : how),
    stack: detached(lines.join('\n')),
  }
}
