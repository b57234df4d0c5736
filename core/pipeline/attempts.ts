import type { Expression, SqlBool } from 'kysely'
import type { Settings } from '../config/schema.js'
import type { Reason } from '../incidents/reasons.js'
import { transition } from '../incidents/transition.js'
import type { Database } from '../store/schema.js'

/** After a failed attempt: a new job, or `needs_human` if that was the last. False if `guard` no longer holds. */
export function retryOrGiveUp(
  db: Database,
  { id, attempts }: { id: number; attempts: number },
  { code, message }: Reason,
  guard: Expression<SqlBool>,
  settings: Settings['worker'],
): Promise<boolean> {
  if (attempts >= settings.attempts) return transition(db, id, { move: 'stop', why: { code, message }, guard })
  // An expired lease has already cost its wait.
  const delaySeconds = code === 'lease_lost' ? 0 : Math.min(3600, settings.retry_seconds * 4 ** (attempts - 1))
  const why = `Attempt ${attempts} of ${settings.attempts} ended in ${code}. ${message}`
  return transition(db, id, { move: 'requeue', why, guard, delaySeconds })
}
