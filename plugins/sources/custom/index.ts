import { readFileSync } from 'node:fs'
import { defineSource, type TrafficContext } from 'darn/plugin'

const REPORTED = new Map<string, { level: 'error' | 'warning'; type: string }>([
  ['error', { level: 'error', type: 'Logged error' }],
  ['warn', { level: 'warning', type: 'Logged warning' }],
  ['warning', { level: 'warning', type: 'Logged warning' }],
])

/** `__devtool.log(message, level, data)` in a page, and the same as JSON from any program. */
export default defineSource({
  name: 'custom',
  create: () => ({
    watchTraffic: (context) => ({
      pageScript: readFileSync(new URL('assets/page.js', import.meta.url), 'utf8'),
      inbox: { log: (posted) => receive(posted, context) },
    }),
  }),
})

function receive(posted: unknown, { emit, record }: TrafficContext): void {
  const { message, level = 'info', data, page } = (posted ?? {}) as Record<string, unknown>
  if (typeof message !== 'string' || typeof level !== 'string') {
    throw new Error('a log needs a "message", and may have a "level": {"message": "…", "level": "error"}')
  }
  const url = typeof page === 'string' && /^https?:\/\//.test(page) ? page : undefined
  record('custom', message, { level, page: url, data })
  const reported = REPORTED.get(level.toLowerCase())
  // `data` stays in the traffic log: core trusts the fields of a local event, and a page may not choose them.
  if (reported) {
    emit({ source: 'browser:custom', level: reported.level, error: { type: reported.type, message }, context: { url } })
  }
}
