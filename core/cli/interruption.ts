import { once } from 'node:events'
import { UserError } from '../user-error.js'

/** A terminal and a wrapper such as `node --watch` may each pass on the same Ctrl-C. */
const SAME_KEYPRESS_MS = 1000

/** Aborts on Ctrl-C or SIGTERM, so that the command can clean up. Another, a moment later, ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController()
  const names = ['SIGINT', 'SIGTERM']
  const interrupt = (): void => {
    controller.abort(new UserError('interrupted'))
    setTimeout(() => names.forEach((name) => process.off(name, interrupt)), SAME_KEYPRESS_MS).unref()
  }
  for (const name of names) process.on(name, interrupt)
  return controller.signal
}

export async function interrupted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort')
}
