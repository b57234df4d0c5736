// The errors view over the database.
import { sql } from 'kysely'
import type { Database } from '../store/schema.js'
import { checkEmitters, parseQuery, type ViewParameters } from './query.js'
import type { Sighting } from './sighting.js'
import { ErrorsView } from './view.js'

/** The view is about now, and this keeps its cost the same however much is stored. */
const MAX_EVENTS = 50_000

export interface Emitter {
  kind: 'process' | 'proxy'
  id: string
}

/** So that a filter can tell a process with no errors from a mistyped id. */
export async function registerEmitters(db: Database, projectId: number, emitters: Emitter[]): Promise<void> {
  if (emitters.length === 0) return
  const rows = emitters.map((emitter) => ({ ...emitter, project_id: projectId }))
  await db
    .insertInto('emitters')
    .values(rows)
    .onConflict((conflict) => conflict.doNothing())
    .execute()
}

export async function storedErrors(
  db: Database,
  projectId: number,
  parameters: ViewParameters,
): Promise<{ text: string; raw: boolean }> {
  const query = parseQuery(parameters)
  const { process_id = null, proxy_id = null, since } = query
  const filtered = Boolean(process_id || proxy_id)
  if (filtered) {
    const emitters = await db
      .selectFrom('emitters')
      .select(['kind', 'id'])
      .where('project_id', '=', projectId)
      .orderBy('id')
      .execute()
    const idsOf = (wanted: Emitter['kind']): string[] =>
      emitters.filter(({ kind }) => kind === wanted).map(({ id }) => id)
    checkEmitters(query, { process: idsOf('process'), proxy: idsOf('proxy') })
  }

  const { rows } = await sql<{
    sighting: string
    incident_id: number
    count: number
    last_seen: Date
    hidden: boolean
  }>`
    select sighting, incident_id, count(*) as count, max(received_at) as last_seen,
      status = 'archived' or (status = 'resolved' and received_at < status_since) as hidden
    from (
      select sighting, incident_id, received_at from events
      where project_id = ${projectId} and received_at >= ${since ?? new Date(0)}
        ${filtered ? sql`and (process_id = ${process_id} or proxy_id = ${proxy_id})` : sql``}
      order by received_at desc limit ${MAX_EVENTS}
    ) as latest
    join incidents on incidents.id = incident_id
    group by sighting, incident_id, hidden
    order by last_seen, incident_id
  `.execute(db)

  const view = new ErrorsView()
  for (const { sighting, hidden, ...seen } of rows)
    if (!hidden) view.add({ ...(JSON.parse(sighting) as Sighting), ...seen })
  if (rows.reduce((sum, { count }) => sum + count, 0) === MAX_EVENTS)
    view.note = `This covers only the latest ${MAX_EVENTS} events.`
  return { text: view.render(query), raw: query.raw }
}
