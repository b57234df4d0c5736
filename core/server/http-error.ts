import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify'
import type { z } from 'zod'
import { describeProblem, problemsOf } from '../config/problems.js'
import { NotFound } from '../errors/query.js'
import { IngestRefusal } from '../ingest/ingest.js'
import { UserError } from '../user-error.js'

export class HttpError extends Error {
  constructor(
    readonly statusCode: number,
    message: string,
  ) {
    super(message)
  }
}

export const TOO_LARGE = 'the body is over 1 MiB, unpacked'

const STATUS_OF_REFUSAL = { too_many: 413, rate_limited: 429, unavailable: 503 }

/** Every failure is `{"error": "…"}`. */
export function replyWithError(error: FastifyError, request: FastifyRequest, reply: FastifyReply): FastifyReply {
  if (error instanceof HttpError) return reply.code(error.statusCode).send({ error: error.message })
  if (error instanceof IngestRefusal) {
    if (error.retryAfterSeconds) reply.header('retry-after', error.retryAfterSeconds)
    return reply.code(STATUS_OF_REFUSAL[error.kind]).send({ error: error.message })
  }
  if (error instanceof UserError)
    return reply.code(error instanceof NotFound ? 404 : 400).send({ error: error.message })
  if (error.code === 'FST_ERR_CTP_BODY_TOO_LARGE') return reply.code(413).send({ error: TOO_LARGE })
  if (error.statusCode && error.statusCode < 500) return reply.code(error.statusCode).send({ error: error.message })
  request.log.error({ err: error, route: request.routeOptions.url }, 'a request failed')
  return reply.code(500).send({ error: "something failed on Darn's side; its log has the cause" })
}

/** A part of a request in its schema's shape, or else a 400 that names the field. */
export function valid<Shape>(schema: z.ZodType<Shape>, value: unknown): Shape {
  const { data, error } = schema.safeParse(value ?? {})
  if (error) throw new HttpError(400, problemsOf(error.issues).map(describeProblem).join('; '))
  return data
}

/** What a path's id stands for, or else a 404. */
export async function found<Thing>(
  noun: string,
  id: string,
  find: (id: number) => Promise<Thing | undefined | false>,
): Promise<Thing> {
  const thing = /^\d{1,9}$/.test(id) && (await find(Number(id)))
  if (!thing) throw new HttpError(404, `there is no ${noun} ${id}`)
  return thing
}
