import type { FastifyInstance } from 'fastify'
import { z } from 'zod'
import { act, type Action } from '../../incidents/actions.js'
import { MOVES, STATUSES } from '../../incidents/states.js'
import { incidentDetail, incidentSummary, listIncidents } from '../../incidents/views.js'
import { findProject } from '../../projects/projects.js'
import type { Database } from '../../store/schema.js'
import { found, HttpError, valid } from '../http-error.js'

type ById = { Params: { id: string } }

const ACTIONS: Record<string, Action> = { fix: 'start_fix', retry: 'retry', resolve: 'resolve', archive: 'archive' }

/** `?cursor=` with nothing after it is the same as no cursor. */
const blankAsAbsent = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess((value) => value || undefined, schema)

const page = z.object({
  limit: blankAsAbsent(z.coerce.number().int().min(1).max(500).default(50)),
  cursor: blankAsAbsent(z.coerce.number().int().positive().optional()),
  status: blankAsAbsent(z.enum(STATUSES).optional()),
})

const retry = z.strictObject({ context: z.string().trim().max(10_000).optional() })

export async function incidentRoutes(app: FastifyInstance, { db }: { db: Database }): Promise<void> {
  app.get<ById>('/projects/:id/incidents', async (request) => {
    const project = await found('project', request.params.id, (id) => findProject(db, id))
    return listIncidents(db, project.id, valid(page, request.query))
  })

  app.get<ById>('/incidents/:id', (request) => found('incident', request.params.id, (id) => incidentDetail(db, id)))

  for (const [path, action] of Object.entries(ACTIONS)) {
    app.post<ById>(`/incidents/:id/${path}`, async (request) => {
      const context = action === 'retry' ? valid(retry, request.body).context : undefined
      const { id } = await found('incident', request.params.id, (each) => incidentSummary(db, each))
      const done = await act(db, id, action, context)
      const incident = await incidentDetail(db, id)
      if (done) return incident
      throw new HttpError(
        409,
        `the incident is ${incident?.status}; ${path} needs one of ${MOVES[action].from.join(', ')}`,
      )
    })
  }
}
