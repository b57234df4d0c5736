import { captureException } from './client.js'
import type { RequestLike } from './request.js'

/** Node's ServerResponse. */
interface ResponseLike {
  statusCode: number
  headersSent: boolean
  destroyed?: boolean
  once(event: 'close' | 'finish', listener: () => void): unknown
}

type FastifyErrorHook = (request: RequestLike, reply: { raw: ResponseLike }, error: unknown, done: () => void) => void

interface FastifyLike {
  addHook(name: 'onError', hook: FastifyErrorHook): unknown
}

type ExpressErrorMiddleware = (
  error: unknown,
  request: RequestLike,
  response: ResponseLike,
  next: (error: unknown) => void,
) => void

/** A Fastify plugin: `app.register(fastifyErrors)`. */
export async function fastifyErrors(app: object): Promise<void> {
  const fastify = app as FastifyLike
  fastify.addHook('onError', (request, reply, error, done) => {
    reportOnceAnswered(error, request, reply.raw)
    done()
  })
}

// Without this mark, Fastify keeps the hook from every route outside the plugin.
Object.assign(fastifyErrors, { [Symbol.for('skip-override')]: true })

/** Express middleware, for after the routes and before the application's own error handlers. */
export function expressErrors(): ExpressErrorMiddleware {
  return (error, request, response, next) => {
    reportOnceAnswered(error, request, response)
    next(error)
  }
}

/** Waits for the answer, since the application's error handler may yet make a 4xx of the error, or a 500. */
function reportOnceAnswered(error: unknown, request: RequestLike, response: ResponseLike): void {
  let decided = false
  function decide(): void {
    if (decided) return
    decided = true
    const { statusCode, status } = Object(error) as Record<string, unknown>
    const answered = Number(
      response.headersSent && response.statusCode >= 400 ? response.statusCode : (statusCode ?? status),
    )
    if (!(answered >= 400 && answered < 500)) captureException(error, { request })
  }

  if (response.headersSent || response.destroyed) return decide()
  response.once('finish', decide)
  response.once('close', decide)
}
