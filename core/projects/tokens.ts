import { hash, randomBytes } from 'node:crypto'
import type { Database } from '../store/schema.js'

const FIRST_ADMINISTRATOR = 'first'

/** The prefix lets people, secret scanners and Darn's own masking tell what it is. */
export function newSecret(kind: 'admin' | 'server'): string {
  return `darn_${kind}_${randomBytes(24).toString('hex')}`
}

/** Tokens are long and random, so a fast hash is enough. */
export function hashSecret(secret: string): string {
  return hash('sha256', secret)
}

/** A configured token replaces the stored one. With neither, this makes one and returns it, to be shown once. */
export async function ensureAdminToken(db: Database, configured: string | undefined): Promise<string | undefined> {
  const token = configured ?? newSecret('admin')
  const row = { name: FIRST_ADMINISTRATOR, hash: hashSecret(token) }
  const stored = await db
    .insertInto('admin_tokens')
    .values(row)
    .onConflict((conflict) => (configured ? conflict.column('name').doUpdateSet(row) : conflict.doNothing()))
    .returning('name')
    .executeTakeFirst()
  return stored && !configured ? token : undefined
}

export async function isAdminToken(db: Database, token: string): Promise<boolean> {
  return Boolean(
    await db.selectFrom('admin_tokens').select('name').where('hash', '=', hashSecret(token)).executeTakeFirst(),
  )
}
