import { sql } from 'kysely'
import type { Database } from '../store/schema.js'
import { jobPriority } from './reach.js'

/** For a job that cannot even claim its incident. Failures after the claim are counted on the incident. */
const CLAIM_ATTEMPTS = 5

/**
 * Adds the job of each incident's stage, in the caller's transaction. The incident remembers which job is its own, so
 * any older one that turns up again does nothing.
 */
export async function enqueue(trx: Database, incidentIds: number[], delaySeconds = 0): Promise<void> {
  await sql`
    update incidents set job_id = job.id
    from graphile_worker.add_jobs(array(
      select (
        stage, json_build_object('incident', id), null, now() + make_interval(secs => ${delaySeconds}),
        ${CLAIM_ATTEMPTS}::int, null, ${jobPriority}, null
      )::graphile_worker.job_spec
      from incidents where id = any(${incidentIds})
    )) as job
    where incidents.id = any(${incidentIds}) and incidents.id = (job.payload ->> 'incident')::bigint
  `.execute(trx)
}
