// Loggers of any language.
import { pattern, type Phases, type Rule } from './rule.js'

const ANY_LEVEL = ['error', 'Error', 'ERROR', 'warn', 'Warning', 'WARN', 'fatal', 'FATAL', 'panic', 'crit', 'CRITICAL']

// What a logger puts before the level: [main], 23338, UTC, `- billing -`. Ordinary words are not among them.
const FIELD =
  /(?!\W?(?:INFO|DEBUG|TRACE|[Ii]nfo|debug)\b)(?:\[[^\]]{0,80}\]|(?=[^\s"]{0,80}[\d.])[^\s"[]{1,80}|[-|#]|[A-Za-z_]+(?= +[-|] )|[AP]M|[A-Z]{1,3}T|UTC|[EWF],)\s+/
// What it puts between the level and the message, and changes from line to line:
// `23177#23177: *2`, `4242 --- [exec-1]`, `(4242):`, `[pid 7]`, `-- :`
const VARYING =
  /(?:\d+#\d+: (?:\*\d+ )?|\d+ --- (?:\[[^\]]*\] )+|\([^)]*\d\): |\[[^\]]*\d[^\]]*\]:? |[-|:]+\s+|\s+(?!\s)){0,6}/
// nginx ends each message with who asked for what.
const MESSAGE = /(?<message>\S.*?)(?:, client: .*)?$/

const details: Phases = {
  first: {
    accepts: [
      { line: /^(?: {2}|\t)(?!\s*(?:at |File "|--> |\+ Exception|[A-Z]{4,}\b|\S+:\d+:in ))/, adjacent: true },
      // PostgreSQL
      { line: /^.{0,80}\b(?:DETAIL|HINT|STATEMENT|CONTEXT|QUERY): {2}/, adjacent: true },
      // asyncio and unittest
      { line: /^(?:future|handle|task): <|^-{70}$/, adjacent: true },
    ],
    gap: 4,
    introduces: true,
  },
}

const levelLine = (triggers: string[], start: RegExp): Rule => ({ triggers, start, phases: details })

export const records: Rule[] = [
  // {"level":50,"msg":"could not save"}
  { triggers: [...ANY_LEVEL, 'SEVERE', 'l":40', 'l":50', 'l":60'], start: /^\{\s*".*\}$/s, record: 'json' },
  // level=info msg="import finished" error_count=0        (common, and not worth parsing)
  {
    triggers: ANY_LEVEL,
    start: /^(?:(?:time|ts|t)=(?:"[^"]*"|\S*) )?level=(?:info|debug|INFO|DEBUG) /,
    level: 'ignore',
  },
  // time=2025-03-01T12:00:00Z level=error msg="could not save"
  {
    triggers: ANY_LEVEL,
    start: /^(?=[\w.]+=)(?:.*? )?(?:level|lvl|severity)=/,
    record: 'logfmt',
  },
]

export const logs: Rule[] = [
  // ERROR:root:lookup failed
  // [main] WARN com.example.Pool - nearly exhausted
  // production.ERROR: could not save
  levelLine(
    ['ERROR', 'WARN', 'FATAL', 'CRITICAL', 'SEVERE', 'PANIC', 'ERR ', 'WRN '],
    pattern`^\s{0,3}${FIELD}{0,8}?(?:[a-z]+\.(?=[A-Z]+: ))?(?<level>ERROR|WARN(?:ING)?|FATAL|CRITICAL|SEVERE|PANIC|ERR(?= )|WRN)(?::|\s)${VARYING}${MESSAGE}`,
  ),
  // [error] 23177#23177: *2 open() "/app/logo.svg" failed
  // [4242] [ERROR] Worker failed to boot
  // [2025-03-01 12:00:00,123: ERROR/MainProcess] Task raised
  // [core:error] [pid 7] AH00037: Symbolic link not allowed
  levelLine(
    [...ANY_LEVEL, 'SEVERE', '[emerg]', '[alert]'],
    pattern`^\s{0,3}${FIELD}{0,8}?\[(?:\w+:|[\d :,-]{1,30}: )?(?<level>[Ee]rror|ERROR|[Ww]arn(?:ing)?|WARN(?:ING)?|fatal|FATAL|crit(?:ical)?|CRITICAL|SEVERE|emerg|alert)(?:/[\w-]+| *)\]${VARYING}${MESSAGE}`,
  ),
  // error: could not connect
  // gcc: fatal error: no input files
  // npm warn deprecated inflight@1.0.6
  levelLine(
    ['error', 'warn', 'Warning', 'WARN', 'fatal'],
    /^(?:[\w./+-]+: (?<!(?:info|debug|INFO|DEBUG): )(?:fatal )?(?=error: |warning: )|npm (?=warn|WARN))?(?<level>error|fatal|[Ww]arn(?:ing)?|WARN)(?::|(?<=npm ....)) +(?!(?:0|null|none|false|undefined|<nil>)$)(?<message>\S.*)/,
  ),
]
