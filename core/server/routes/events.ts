import type { FastifyInstance } from 'fastify'
import { z } from 'zod'
import { storedEvent } from '../../ingest/stored-event.js'
import type { Database } from '../../store/schema.js'
import { HttpError, valid } from '../http-error.js'

/** Senders choose ids, so two projects may have the same one. */
const scope = z.object({ project_id: z.coerce.number().pipe(z.int32()).optional() })

export async function eventRoutes(app: FastifyInstance, { db }: { db: Database }): Promise<void> {
  app.get<{ Params: { id: string } }>('/events/:id', async (request, reply) => {
    const { id } = request.params
    const event = !id.includes('\0') && (await storedEvent(db, id, valid(scope, request.query).project_id))
    if (!event) throw new HttpError(404, `there is no event ${id}`)
    return reply.type('application/json').send(event.body)
  })
}
