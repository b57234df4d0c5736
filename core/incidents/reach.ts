import { sql, type RawBuilder } from 'kysely'

// Parts of a query on `incidents`.

export const eventCount: RawBuilder<number> = sql`(select coalesce(sum(count), 0)::bigint from tallies where incident_id = incidents.id)`
export const userCount: RawBuilder<number> = sql`(select count(*) from incident_users where incident_id = incidents.id)`
export const lastSeen: RawBuilder<Date> = sql`(select max(last_seen) from tallies where incident_id = incidents.id)`

/**
 * A job's priority; the queue takes the lowest first. Fixes go before investigations, and among themselves by users and
 * then by events. Both are on a log scale, to share the queue's 16 bits.
 */
export const jobPriority: RawBuilder<number> = sql`case stage when 'fix' then -(
  least(255, round(8 * log(2, 1 + ${userCount}))) * 128 + least(127, round(4 * log(2, 1 + ${eventCount})))
)::int else 0 end`
