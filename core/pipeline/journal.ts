import { cleanText } from '../ingest/sanitize.js'
import type { Database } from '../store/schema.js'
import type { Journal } from './case.js'
import type { Lease } from './lease.js'

/** The journal of a worker: the incident's own rows, behind its lease. */
export function leasedJournal(
  db: Database,
  lease: Lease,
  { id: incident_id, round }: { id: number; round: number },
): Journal {
  const write = async (query: (trx: Database) => { execute(): Promise<unknown> }): Promise<void> =>
    void (await lease.fenced((trx) => query(trx).execute()))

  return {
    progress: (message) =>
      write((trx) => trx.insertInto('timeline').values({ incident_id, message: cleanText(message) })),
    candidate: (candidate) =>
      write((trx) =>
        trx.insertInto('candidates').values({ ...candidate, incident_id, checks: JSON.stringify(candidate.checks) }),
      ),
    intend: (publication) =>
      write((trx) => trx.insertInto('publications').values({ ...publication, incident_id, round })),
    intentions: () =>
      db
        .selectFrom('publications')
        .select(['branch', 'target', 'commit', 'title', 'description', 'patch'])
        .where('incident_id', '=', incident_id)
        .where('round', '=', round)
        .execute(),
    fence: () => lease.fenced(async () => {}),
  }
}
