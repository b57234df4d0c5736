import { once } from 'node:events'
import { UserError } from '../user-error.js'

/** Aborts on the first Ctrl-C or SIGTERM, so that the command can clean up. A second one ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController()
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort(new UserError('interrupted')))
  return controller.signal
}

export async function interrupted(signal: AbortSignal): Promise<void> {
  if (!signal.aborted) await once(signal, 'abort')
}
