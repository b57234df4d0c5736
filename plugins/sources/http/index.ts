import { STATUS_CODES } from 'node:http'
import { defineSource, type ErrorEvent, type Exchange } from 'darn/plugin'
import { bodyText } from './body-text.js'
import { routeOf } from './route.js'

/** The target took this request, and then hung up or stayed silent. Other failures are the `diagnostic` source's. */
const NO_RESPONSE = new Set(['ECONNRESET', 'EPIPE', 'ERR_HTTP_REQUEST_TIMEOUT'])

/** What browsers and dev tools ask for on their own. */
const OFTEN_MISSING = /\.map$|favicon|\.hot-update\.|__webpack_hmr|sockjs-node/

/** Requests through the proxy that the application failed or refused. */
export default defineSource({
  name: 'http',
  create: () => ({
    watchTraffic: ({ emit }) => ({
      failed(exchange) {
        if (isReported(exchange)) emit(toEvent(exchange))
      },
    }),
  }),
})

const pathOf = (url: string): string => url.replace(/[?#].*/, '')

function isReported({ request, response, failure, websocket }: Exchange): boolean {
  if (!response) return NO_RESPONSE.has(failure?.code ?? '')
  if (response.status === 404) return !websocket && !OFTEN_MISSING.test(pathOf(request.url))
  return response.status >= 400
}

function toEvent({ request, response, failure }: Exchange): ErrorEvent {
  const path = pathOf(request.url)
  const type = response ? `${response.status} ${STATUS_CODES[response.status] ?? ''}`.trim() : 'No response'
  const text = response && bodyText(response.body, response.headers['content-type'])
  return {
    source: 'proxy:http',
    level: response && response.status < 500 ? 'warning' : 'error',
    error: { type, message: `${request.method} ${path}${text ? ` → "${text}"` : ''}` },
    context: { url: request.headers?.referer, ...(failure && { failure: failure.message }) },
    request,
    fingerprint: [String(response?.status ?? type), request.method, routeOf(path)],
  }
}
