// Darn's ingest beside ingest-baseline.ts, in turns, on one PostgreSQL with fsync on.
import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { createLog } from '../core/log.js'
import { newSecret } from '../core/projects/tokens.js'
import { usePrivateCluster } from '../core/store/cluster/keeper.js'
import { load, type Load } from './load.js'

const [CONNECTIONS, SECONDS, ROUNDS, BUGS] = [64, 4, 5, 200]

const folder = await mkdtemp(join(tmpdir(), 'darn-bench-'))
const cluster = await usePrivateCluster(folder, createLog('error'))
const { user, database, host = '' } = cluster.connection
const token = newSecret('admin')
const env = {
  DATABASE_URL: `postgres://${user}@localhost/${database}?host=${encodeURIComponent(host)}`,
  DARN_DATA_DIR: folder,
  DARN_PORT: '0',
  DARN_ADMIN_TOKEN: token,
}
const servers: ChildProcess[] = []

async function start(script: string, ...args: string[]): Promise<number> {
  const server = spawn(process.execPath, [fileURLToPath(new URL(script, import.meta.url)), ...args], { env })
  servers.push(server)
  for await (const line of createInterface(server.stderr)) {
    const port = /listening at http:\S+:(\d+)/.exec(line)?.[1]
    if (port) return Number(port)
  }
  throw new Error(`${script} did not start`)
}

/** About 4 KB: a stack of twelve frames and twenty breadcrumbs. `ID` is replaced in each request. */
function template(bug: number): string {
  const name = Array.from(String(bug), (digit) => 'klmnpqrstv'[Number(digit)]).join('')
  const message = `basket ID has no ${name} item`
  const frames = Array.from(
    { length: 12 },
    (_, depth) =>
      `    at ${name}.step${depth} (/app/${depth < 6 ? 'src' : 'node_modules/web'}/${name}/part${depth}.js:${depth + 20}:5)`,
  )
  const breadcrumbs = Array.from({ length: 20 }, (_, page) => ({
    category: 'fetch',
    level: 'info',
    timestamp: new Date().toISOString(),
    message: `GET https://shop.example/api/products?page=${page}&order=newest&basket=${bug} took 31 ms`,
  }))
  const error = { type: 'TypeError', message, stack: [`TypeError: ${message}`, ...frames].join('\n') }
  return JSON.stringify({
    error,
    release: '2.0.1',
    context: { url: 'https://shop.example/basket', user: { id: `user-${bug}` } },
    breadcrumbs,
  })
}

try {
  const [darn, baseline] = [await start('../core/cli/main.js', 'serve'), await start('ingest-baseline.js')]
  const created = await fetch(`http://127.0.0.1:${darn}/api/v1/projects`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
    body: JSON.stringify({ name: 'bench', rate_limit_per_minute: 1e9 }),
  })
  const { ingest_key } = (await created.json()) as { ingest_key: string }
  const templates = Array.from({ length: BUGS }, (_, bug) => template(bug))
  const request = (n: number): string => {
    const body = templates[n % BUGS]?.replaceAll('ID', String(n)) ?? ''
    return `POST /api/v1/events HTTP/1.1\r\nhost: darn\r\nx-api-key: ${ingest_key}\r\ncontent-type: application/json\r\ncontent-length: ${body.length}\r\n\r\n${body}`
  }

  const shown = ({ perSecond, p99 }: Load): string => `${perSecond.toFixed(0)}/s, p99 ${p99.toFixed(0)} ms`
  const ratios: number[] = []
  for (let round = 0; round <= ROUNDS; round++) {
    const [ours, bare] = [
      await load(darn, CONNECTIONS, SECONDS, request),
      await load(baseline, CONNECTIONS, SECONDS, request),
    ]
    console.log(`${round === 0 ? 'warm-up' : `round ${round}`}: Darn ${shown(ours)}; baseline ${shown(bare)}`)
    if (round > 0) ratios.push(ours.perSecond / bare.perSecond)
  }
  console.log(`ingest: ${ratios.sort((a, b) => a - b)[ROUNDS >> 1]?.toFixed(2)} of the baseline (median)`)
} finally {
  await Promise.all(servers.map((server) => server.kill() && once(server, 'exit')))
  await cluster.release()
  await rm(folder, { recursive: true })
}
