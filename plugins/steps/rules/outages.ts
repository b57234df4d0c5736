// How drivers and operating systems word an outage. A phrase that a product might use of its own things
// ("too many clients", "certificate has expired") counts only together with the driver's words around it.

const anyOf = (...wordings: RegExp[]): RegExp => new RegExp(wordings.map(({ source }) => source).join('|'), 'im')

export const OUTAGES: [pattern: RegExp, what: string][] = [
  [
    anyOf(
      /\b(?:ECONNREFUSED|EHOSTUNREACH|ENETUNREACH|EHOSTDOWN)\b|connect ETIMEDOUT/,
      /Connection ?refused(?! by [a-z]+(?: |$))|No route to host|Network is unreachable|actively refused/,
      /Connect(?:ion)? timed out|Connect ?Timeout ?(?:Error|Exception)|dial tcp \S{1,300} i\/o timeout/,
      // PostgreSQL, Prisma
      /could not connect to server|port \d+ failed: timeout expired|Can't reach database server/,
      // MySQL, SQL Server, Oracle
      /Can't connect to (?:local )?(?:MySQL )?server|Communications link failure/,
      /Failed to connect to \S{1,300} in \d+ms|Login timeout expired/,
      /\bORA-(?:12541|12170|12543)\b|Network Adapter could not establish the connection/,
      // MongoDB, Redis, Kafka, Cassandra, Elasticsearch
      /ServerSelection(?:Timeout)?Error|Server selection (?:timed out|timeout)|no reachable servers/,
      /MaxRetriesPerRequestError|Unable to connect to Redis/,
      /NoBrokersAvailable|run out of available brokers|\bNoHostAvailable|NoLivingConnectionsError/,
    ),
    'A service cannot be reached',
  ],
  [
    anyOf(
      /\b(?:ENOTFOUND|EAI_AGAIN)\b|UnknownHostException|getaddrinfo failed/,
      /failure in name resolution|Name or service not known|nodename nor servname|No such host is known/,
      /could not (?:translate host name|resolve host)/,
      // lookup db on 192.0.2.53:53: no such host
      /\blookup \S{1,300}(?: on \S{1,60})? (?:no such host|server misbehaving)/,
    ),
    'A name cannot be resolved',
  ],
  [
    anyOf(
      /\b(?:ENOSPC|EDQUOT|EROFS)\b|No space left on device|Disk quota exceeded|Read-only file system/,
      /database or disk is full|not enough space on the disk/,
    ),
    'The disk is full or read-only',
  ],
  [
    anyOf(
      // FATAL: sorry, too many clients already; (1040, 'Too many connections')
      /too many clients already|(?:: |['"])Too many connections(?:['"]|$| for (?:role|database) ")/,
      /remaining connection slots are reserved|max number of clients reached|max_user_connections|max_client_conn/,
      /Connection is not available, request timed out|could not obtain a connection from the pool/,
      /QueuePool limit of size|Timeout acquiring a connection|Timed out fetching a new connection/,
      /timeout exceeded when trying to connect|ConnectionAcquireTimeout|connection pool (?:timeout|exhausted)/,
      /Timeout waiting for (?:idle object|connection from pool)/,
    ),
    'The database is out of connections',
  ],
  [
    anyOf(
      /the database system is (?:starting up|shutting down|in recovery mode|not yet accepting)/,
      /terminating connection due to administrator command|server closed the connection unexpectedly/,
      /Connection terminated unexpectedly|SSL SYSCALL error: EOF|SSL connection has been closed unexpectedly/,
      /MySQL server has gone away|Lost connection to MySQL|Server shutdown in progress|\bORA-0(?:1033|1034|1089|3113)\b/,
      /Redis is loading the dataset|\b(?:CLUSTERDOWN|MASTERDOWN)\b|OOM command not allowed|READONLY You can't write/,
    ),
    'The database is down or restarting',
  ],
  [
    anyOf(
      // Error: certificate has expired; x509: certificate has expired; certificate verify failed (certificate has expired)
      /\bCERT_HAS_EXPIRED\b|CertificateExpiredException|^\w*Error: certificate has expired$/,
      /(?:x509:|reason:|verify failed:?|certificate problem:|\[cause\]: Error:) \(?certificate has expired/,
    ),
    'A certificate has expired',
  ],
]
