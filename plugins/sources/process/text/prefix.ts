// 2025-03-01T12:00:00.000Z, 2025/03/01 12:00:00, 12:00:00,408, 8:53:06 PM, Mar  1 12:00:00
const TIME =
  /(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )?\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z| ?[+-]\d\d:?\d\d|\s[AP]M)?/
    .source
const STAMP = new RegExp(String.raw`(?:${TIME}:?|\[${TIME}\])(?:[ \t]|$)`, 'iy')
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

// Apart, since as one pattern they take longer to compile than a small log takes to scan.
const WRITER = new RegExp(`(${WRITERS})(?: |$)`, 'iy')
const CRI_STREAM = /(stdout|stderr) F(?: |$)/y

export interface Line {
  /** Who wrote it, among several programs that share the output. Empty if the line does not say. */
  writer: string
  text: string
}

export function withoutPrefix(line: string): Line {
  let end = 0
  const take = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = end
    const match = pattern.exec(line)
    if (match) end = pattern.lastIndex
    return match?.at(-1)
  }
  // A program's own time may follow its runtime's.
  const takeTimes = (): unknown => take(STAMP) && take(STAMP)

  takeTimes()
  const name = take(WRITER) ?? ''
  if (name) takeTimes()
  const stream = take(CRI_STREAM) ?? ''
  if (stream) takeTimes()
  const text = line.slice(end).trimEnd()
  // Compose pads the names anew when a service with a longer one starts.
  return { writer: (name.endsWith('|') ? name.slice(0, -1).trimEnd() : name) + stream, text }
}
