import type { Database } from '../store/schema.js'

/** `body` is the masked event as JSON. Without a project, this is the first event that had the id. */
export function storedEvent(
  db: Database,
  id: string,
  projectId?: number,
): Promise<{ body: string; replayable: boolean } | undefined> {
  const events = db.selectFrom('events').select(['body', 'replayable']).where('id', '=', id).orderBy('received_at')
  return (projectId === undefined ? events : events.where('project_id', '=', projectId)).executeTakeFirst()
}
