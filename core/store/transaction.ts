import { sql } from 'kysely'
import type { Database } from './schema.js'

/** Joins the caller's transaction, or opens one. */
export function inTransaction<Result>(db: Database, work: (trx: Database) => Promise<Result>): Promise<Result> {
  if (db.isTransaction) return work(db)
  return db.transaction().execute(async (trx) => {
    // A process that freezes here must not keep its locks from the one that takes over.
    await sql`set local idle_in_transaction_session_timeout = '10s'`.execute(trx)
    return work(trx)
  })
}
