import type { Fault, TriageVerdict } from 'darn/plugin'

const OUTAGES: [pattern: RegExp, what: string][] = [
  [
    /\b(?:ECONNREFUSED|EHOSTUNREACH|ENETUNREACH|EHOSTDOWN)\b|connect ETIMEDOUT|Connection ?refused|No route to host|Network is unreachable|actively refused|could not connect to server|Can't connect to (?:local )?(?:MySQL )?server|Communications link failure|Can't reach database server|dial tcp \S+ i\/o timeout|Connect(?:ion)? timed out|ServerSelection(?:Timeout)?Error|no reachable servers/i,
    'A service cannot be reached',
  ],
  [
    /\b(?:ENOTFOUND|EAI_AGAIN)\b|failure in name resolution|Name or service not known|nodename nor servname|\bno such host\b|UnknownHostException|could not (?:translate host name|resolve host)|getaddrinfo failed|server misbehaving/i,
    'A name cannot be resolved',
  ],
  [
    /\b(?:ENOSPC|EDQUOT|EROFS)\b|No space left on device|Disk quota exceeded|Read-only file system|disk is full|not enough space on the disk/i,
    'The disk is full or read-only',
  ],
  [
    /too many (?:clients|connections)|remaining connection slots are reserved|max(?:imum)? number of clients reached|max_user_connections|Connection is not available, request timed out|could not obtain a connection from the pool|QueuePool limit of size|Timeout acquiring a connection|Timed out fetching a new connection|timeout exceeded when trying to connect/i,
    'The database is out of connections',
  ],
  [
    /the database system is (?:starting up|shutting down|in recovery mode|not yet accepting)|terminating connection due to administrator command|server closed the connection unexpectedly|Connection terminated unexpectedly|MySQL server has gone away|Lost connection to MySQL|Redis is loading the dataset|\bCLUSTERDOWN\b|OOM command not allowed/i,
    'The database is down or restarting',
  ],
  [/\bCERT_HAS_EXPIRED\b|certificate has expired/i, 'A certificate has expired'],
]

/** These only ever mention an outage, as in "Cannot read properties of undefined (reading 'ECONNREFUSED')". */
const MISTAKE_IN_CODE =
  /^(?:ReferenceError|NameError|AttributeError|KeyError|SyntaxError|NoMethodError|AssertionError)$/
const MISTAKE_IN_MESSAGE =
  /^Cannot (?:read|set|destructure) |is not (?:a function|defined|iterable|an object)|^can't access /
/** A host name that the code built wrongly. */
const MISSING_HOST = /\b(?:ENOTFOUND|EAI_AGAIN|lookup|host name) "?(?:undefined|null|None|nil)\b/

export function judgeInfrastructure({ type, message, stack }: Fault): TriageVerdict | undefined {
  if (MISTAKE_IN_CODE.test(type) || MISTAKE_IN_MESSAGE.test(message) || MISSING_HOST.test(message)) return undefined
  const causes = stack.split('\n').filter((line) => /^\s*(?:Caused by|\[cause\]): /.test(line))
  const text = [`${type}: ${message}`, ...causes].join('\n')
  for (const [pattern, what] of OUTAGES) {
    const [sign] = pattern.exec(text) ?? []
    if (sign) return { reason: 'unfixable_infra', confidence: 'high', message: `${what} (${sign}).` }
  }
  return undefined
}
