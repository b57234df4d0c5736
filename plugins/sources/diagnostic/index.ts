import { defineSource, type ErrorEvent, type Exchange } from 'darn/plugin'

/** The target took this request, and then hung up or stayed silent. The `http` source reports those. */
const NO_RESPONSE = new Set(['ECONNRESET', 'EPIPE', 'ERR_HTTP_REQUEST_TIMEOUT'])

const CATEGORIES: [code: RegExp, category: string][] = [
  [/^ECONNREFUSED$/, 'Connection refused'],
  [/^EHOSTDOWN$/, 'Connection reset'],
  [/^ETIMEDOUT$/, 'Connection timed out'],
  [/^(?:ENOTFOUND|EAI_AGAIN)$/, 'Host not found'],
  [/CERT|^(?:EPROTO$|ERR_SSL_|ERR_TLS_|UNABLE_TO_VERIFY)/, 'TLS error'],
  [/^(?:HPE_|ERR_HTTP_|ERR_INVALID_CHAR)/, 'Invalid response'],
]

/** Trouble between the proxy and its target. An event names no request or page, so each trouble is one entry. */
export default defineSource({
  name: 'diagnostic',
  create: () => ({
    watchTraffic: ({ emit }) => ({
      failed(exchange) {
        const event = toEvent(exchange)
        if (event) emit(event)
      },
    }),
  }),
})

function toEvent({ response, failure }: Exchange): ErrorEvent | undefined {
  if (!failure) return undefined
  const { code, message } = failure
  const source = 'proxy:diagnostic'
  if (response) {
    // An error status is already reported, and every restart of a dev server cuts its event streams.
    if (response.status >= 400 || response.headers['content-type']?.startsWith('text/event-stream')) return undefined
    return { source, level: 'warning', error: { type: 'Response cut short', message } }
  }
  if (NO_RESPONSE.has(code)) return undefined
  const type = CATEGORIES.find(([pattern]) => pattern.test(code))?.[1] ?? 'Connection failed'
  return { source, level: 'error', error: { type, message } }
}
