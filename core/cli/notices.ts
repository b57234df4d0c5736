import type { Log } from '../contract/index.js'

/** One line on standard error. The CR is for a terminal that a wrapped program has in raw mode. */
export function tell(message: string): void {
  process.stderr.write(`darn: ${message}${process.stderr.isTTY ? '\r' : ''}\n`)
}

const silent = (): void => {}

/** The log of a command that shares a terminal with the user's program: only trouble, and in plain words. */
export const notices: Log & { child(): Log } = {
  debug: silent,
  info: silent,
  warn: (_, message) => tell(message),
  error: (_, message) => tell(message),
  child: () => notices,
}
