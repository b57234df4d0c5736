import { isUtf8 } from 'node:buffer'
import { plain } from './plain.js'

const PRIVATE_HEADERS = new Set(['authorization', 'proxy-authorization', 'cookie', 'set-cookie', 'x-api-key'])
const BODY_ALLOWANCE = { characters: 256 * 1024, depth: 16 }

/** An IncomingMessage, a request of Express or Fastify, or a plain object. */
export interface RequestLike {
  method?: string
  url?: string
  /** Routers rewrite `url`. */
  originalUrl?: string
  headers?: object
  body?: unknown
}

export interface RecordedRequest {
  method: string
  url: string
  headers: Record<string, string>
  body?: unknown
  body_omitted?: 'binary' | 'too large'
}

export function recordRequest(request: RequestLike): RecordedRequest {
  return {
    method: request.method ?? 'GET',
    url: request.originalUrl ?? request.url ?? '/',
    headers: publicHeaders(request.headers ?? {}),
    ...recordBody(request.body),
  }
}

function publicHeaders(headers: object): Record<string, string> {
  const entries = headers instanceof Headers ? [...headers] : Object.entries(headers)
  return Object.fromEntries(
    entries
      .map(([name, value]) => [name.toLowerCase(), [value].flat().join(', ')] as const)
      // HTTP/2's pseudo-headers start with a colon, and cannot be sent again.
      .filter(([name]) => !PRIVATE_HEADERS.has(name) && !name.startsWith(':')),
  )
}

/** Whole or not at all: Darn replays the request, and a part of a body is another request. */
function recordBody(body: unknown): Pick<RecordedRequest, 'body' | 'body_omitted'> {
  if (body instanceof Uint8Array) {
    if (body.length > BODY_ALLOWANCE.characters) return { body_omitted: 'too large' }
    return isUtf8(body) ? recordBody(Buffer.from(body).toString()) : { body_omitted: 'binary' }
  }
  let whole = true
  const copy = plain(body, BODY_ALLOWANCE, () => (whole = false))
  return whole ? { body: copy } : { body_omitted: 'too large' }
}
