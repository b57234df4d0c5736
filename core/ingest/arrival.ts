import { hash, randomUUID } from 'node:crypto'
import type { ErrorEvent, Fault } from '../contract/index.js'
import { sightingOf } from '../errors/sighting.js'
import type { Sender } from '../projects/keyring.js'
import { ownOrigins } from '../projects/projects.js'
import { acceptEvent, toFault } from './event.js'
import { fingerprint } from './grouping/fingerprint.js'

/** An event that is ready to be stored. */
export interface Arrival {
  id: string
  projectId: number
  fingerprint: string
  fault: Fault
  /** The release, or else the commit, or else empty. */
  version: string
  heldSeconds: number
  trusted: boolean
  replayable: boolean
  /** Both are JSON, so they hold no line feed. */
  sighting: string
  body: string
}

const MAX_ID_LENGTH = 100
const MAX_HELD_SECONDS = 30 * 86_400

/** Mask, parse the stack, fingerprint: all the work that an event needs before the database. */
export function prepare(value: unknown, { project, trusted }: Sender): Arrival | { error: string } {
  // Before masking, which could make two ids equal.
  const id = eventId((value as ErrorEvent | null)?.event_id)
  const accepted = acceptEvent(value)
  if ('error' in accepted) return accepted
  accepted.event.event_id = id
  const fault = toFault(accepted.event, ownOrigins(project))
  return {
    id,
    projectId: project.id,
    fingerprint: fingerprint(fault),
    fault,
    version: fault.release ?? fault.commit ?? '',
    heldSeconds: trusted ? Math.min(MAX_HELD_SECONDS, Math.max(0, Number(accepted.event.held_ms) / 1000 || 0)) : 0,
    trusted,
    replayable: trusted && fault.request !== undefined,
    sighting: JSON.stringify(sightingOf(fault)),
    body: JSON.stringify(accepted.event),
  }
}

/** Twenty digits from the random ends of a UUID, which Node hands out from a pool. */
function randomHex(): string {
  const uuid = randomUUID()
  return uuid.slice(0, 8) + uuid.slice(24)
}

function eventId(given: unknown): string {
  // Time comes first, so new ids land together in the index.
  if (!given || typeof given === 'object') return Date.now().toString(16).padStart(12, '0') + randomHex()
  const id = String(given)
  return id.length <= MAX_ID_LENGTH && /^[\w.:-]+$/.test(id) ? id : hash('sha256', id).slice(0, 32)
}

/** The first arrival for each key, in the order that they came. */
export function firstOfEach(arrivals: Arrival[], keyOf: (arrival: Arrival) => string): Arrival[] {
  const firsts = new Map<string, Arrival>()
  for (const arrival of arrivals) {
    const key = keyOf(arrival)
    if (!firsts.has(key)) firsts.set(key, arrival)
  }
  return [...firsts.values()]
}
