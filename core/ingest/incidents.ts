// What a batch of events does to incidents: it finds them, opens them, and wakes them.
import { sql } from 'kysely'
import { enqueue } from '../incidents/enqueue.js'
import type { Evidence, Status } from '../incidents/states.js'
import { transition } from '../incidents/transition.js'
import { locationOf } from '../stack/identity.js'
import type { Database } from '../store/schema.js'
import { firstOfEach, type Arrival } from './arrival.js'
import { cleanText } from './sanitize.js'

const MAX_TITLE_LENGTH = 1000

export interface Known {
  id: number
  status: Status
  awaits: Evidence | null
  /** For a resolved incident: the versions that had the bug, and how long ago it was resolved. */
  faultyVersions: string[] | null
  minutesInStatus: number
}

/** By `bugKey`. */
export type KnownIncidents = Map<string, Known>

export const bugKey = ({ projectId, fingerprint }: Pick<Arrival, 'projectId' | 'fingerprint'>): string =>
  `${projectId} ${fingerprint}`

export async function findIncidents(db: Database, arrivals: Arrival[]): Promise<KnownIncidents> {
  const bugs = firstOfEach(arrivals, bugKey)
  const { rows } = await sql<Known & Pick<Arrival, 'projectId' | 'fingerprint'>>`
    select id, project_id as "projectId", fingerprint, status, awaits,
      extract(epoch from now() - status_since)::float8 / 60 as "minutesInStatus",
      case when status = 'resolved' then array(select distinct release from tallies where incident_id = id) end
        as "faultyVersions"
    from unnest(${bugs.map((bug) => bug.projectId)}::int[], ${bugs.map((bug) => bug.fingerprint)}::text[]) as bug(project, print)
    cross join lateral (select * from incidents where project_id = project and fingerprint = print limit 1) as incident
  `.execute(db)
  return new Map(rows.map((row) => [bugKey(row), row]))
}

/** What an event does to its incident besides being counted. */
export function effectOf(
  { fault, version, trusted, replayable }: Arrival,
  known: Known | undefined,
  graceMinutes: number,
): 'open' | 'escalate' | 'revisit' | 'regress' | undefined {
  if (!known) return 'open'
  if (fault.level !== 'error') return undefined
  if (known.status === 'watching') return 'escalate'
  if (known.awaits === 'replayable' && replayable) return 'revisit'
  if (known.awaits === 'deployed' && trusted && fault.environment !== 'development') return 'revisit'
  if (known.status !== 'resolved') return undefined
  // A version that had the bug may run for a while yet. One that first shows it now should have had the fix.
  const regressed = version ? !known.faultyVersions?.includes(version) : known.minutesInStatus >= graceMinutes
  return regressed ? 'regress' : undefined
}

/** Opens an incident for each new bug, with its job unless there are only warnings. Another process may get there first. */
export async function openIncidents(trx: Database, arrivals: Arrival[]): Promise<void> {
  const rows = firstOfEach(arrivals, bugKey).map(({ projectId, fingerprint, fault }) => ({
    project_id: projectId,
    fingerprint,
    type: fault.type,
    message: cleanText(fault.message, MAX_TITLE_LENGTH),
    location: cleanText(fault.location ?? locationOf(fault.frames), MAX_TITLE_LENGTH) || null,
    status: fault.level === 'error' ? 'queued' : 'watching',
  }))
  const { rows: opened } = await sql<{ id: number; status: Status }>`
    with opened as (
      insert into incidents (project_id, fingerprint, type, message, location, status)
      select * from json_to_recordset(${JSON.stringify(rows)})
        as new(project_id int, fingerprint text, type text, message text, location text, status text)
      order by project_id, fingerprint
      on conflict do nothing
      returning id, status
    )
    insert into timeline (incident_id, status, message)
    select id, status, 'The first event arrived.' from opened
    returning incident_id as id, status
  `.execute(trx)
  const queued = opened.filter(({ status }) => status === 'queued').map(({ id }) => id)
  if (queued.length > 0) await enqueue(trx, queued)
}

export async function wakeIncidents(
  trx: Database,
  arrivals: Arrival[],
  known: KnownIncidents,
  graceMinutes: number,
): Promise<void> {
  const woken = new Set<number>()
  for (const arrival of arrivals) {
    const incident = known.get(bugKey(arrival))
    const effect = effectOf(arrival, incident, graceMinutes)
    if (!incident || !effect || effect === 'open' || woken.has(incident.id)) continue
    woken.add(incident.id)
    const why = {
      escalate: 'An error followed the warnings.',
      revisit:
        incident.awaits === 'replayable'
          ? 'A request arrived that can be replayed.'
          : 'The error happened outside development.',
      regress: `The error came back${arrival.version && ` in ${arrival.version}`}.`,
    }[effect]
    // The work is about this event: an earlier one would lead to the old commit, or to the same dead end.
    const set = { analyzed_event: arrival.id, round: sql<number>`round + ${effect === 'regress' ? 1 : 0}` }
    await transition(trx, incident.id, { move: effect, why, set })
  }
}
