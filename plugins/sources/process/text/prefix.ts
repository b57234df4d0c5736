// 2025-03-01T12:00:00.000Z, 2025/03/01 12:00:00, 12:00:00,408, 8:53:06 PM, Mar  1 12:00:00
const TIME =
  /(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d|\s[AP]M)?/
    .source
// A program's own time may follow its runtime's.
const STAMP = String.raw`(?:(?:${TIME}:?|\[${TIME}\])(?:[ \t]|$)){0,2}`
const NOT_A_LEVEL = /(?!(?:error|warn|warning|fatal|crit|critical|severe|emerg|alert|info|debug|trace)\b)/.source

const WRITERS = [
  // web-1  |            (Compose, foreman)
  // 0|api  |            (pm2)
  String.raw`${NOT_A_LEVEL}(?:\d+\|)?[a-z][\w.-]{0,80} {1,80}\|`,
  // [api]               (concurrently, kubectl --prefix; after a local time it is a logger's tag)
  String.raw`(?<=^|Z )\[${NOT_A_LEVEL}(?![\w:./-]{0,80}[:/](?:error|warn|crit))[\w@][\w:./@-]{0,120}\]`,
  // @shop/web:dev:      (Turborepo)
  String.raw`${NOT_A_LEVEL}(?:@[\w.-]{1,80}/)?[a-z][\w-]{0,80}(?::[a-z][\w-]{0,80}){1,3}:`,
  // apps/web dev:       (pnpm)
  String.raw`(?:apps|packages|services)/[\w./-]{1,80} [a-z][\w:-]{0,80}:`,
  // host shop[812]:     (syslog, Heroku)
  String.raw`(?<=\S )${NOT_A_LEVEL}(?:[\w.-]{1,80} )?[\w.-]{1,80}\[[\w.]{1,20}\]:`,
].join('|')

const PREFIX = new RegExp(`${STAMP}(?:(${WRITERS})(?: |$)${STAMP})?(?:(stdout|stderr) F(?: |$)${STAMP})?`, 'iy')

export interface Line {
  /** Who wrote it, among several programs that share the output. Empty if the line does not say. */
  writer: string
  text: string
}

export function withoutPrefix(line: string): Line {
  PREFIX.lastIndex = 0
  const [prefix = '', name = '', stream = ''] = PREFIX.exec(line) ?? []
  const text = line.slice(prefix.length).trimEnd()
  // Compose pads the names anew when a service with a longer one starts.
  return { writer: (name.endsWith('|') ? name.slice(0, -1).trimEnd() : name) + stream, text }
}
