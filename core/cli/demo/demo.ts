import { chmod, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { loadConfig } from '../../config/load.js'
import type { IncidentDetail } from '../../incidents/views.js'
import { createLog } from '../../log.js'
import { newSecret } from '../../projects/tokens.js'
import { startService } from '../../service.js'
import { UserError } from '../../user-error.js'
import { interrupted, interruption } from '../interruption.js'
import { formatOutcome, progressPrinter } from '../print.js'
import { runShop, stageShop } from './shop.js'

/** All that Darn is told about the shop, and what anyone would write for their own repository. */
const CONFIGURATION = `port: 0
log_level: error
worker:
  attempts: 1
projects:
  shop:
    repository:
      url: ./shop
      descriptions: ./pull-requests
    commands:
      install: npm install --offline --no-audit --no-fund
      start: node src/server.js
      test: npm test
    install_network: false
`

const ORDER = {
  items: [
    { sku: 'mug', quantity: 2 },
    { sku: 'gift-card', quantity: 1 },
  ],
  country: 'DE',
  email: 'customer@mail.example',
}
const IN_PROGRESS = ['queued', 'analyzing', 'fixing']

type Api = <Answer>(path: string, body?: object) => Promise<Answer>
type Say = ReturnType<typeof progressPrinter>

/** Has a database and a server of its own, so it never touches a real installation's. */
export async function demo({ once, json }: { once?: boolean; json?: boolean }): Promise<void> {
  const signal = interruption()
  const say = progressPrinter()
  const parent = process.env.DARN_DATA_DIR || tmpdir()
  await mkdir(parent, { recursive: true })
  const folder = await mkdtemp(join(parent, 'darn-demo-'))
  const data = await mkdtemp(join(tmpdir(), 'darn-demo-data-'))
  await chmod(folder, 0o755)
  const shopFolder = join(folder, 'shop')

  const { head, commits } = await stageShop(shopFolder)
  say(`The shop is a git repository with ${commits} commits.`, 'set-up')

  const token = newSecret('admin')
  await writeFile(join(folder, 'darn.yaml'), CONFIGURATION)
  const config = await loadConfig({
    DARN_CONFIG: join(folder, 'darn.yaml'),
    DARN_DATA_DIR: data,
    DARN_ADMIN_TOKEN: token,
  })
  const cleanUps: (() => unknown)[] = [() => rm(data, { recursive: true, force: true })]
  try {
    const darn = await startService(config, 'all', createLog(config.log_level))
    cleanUps.push(darn.stop)
    const api = apiOf(darn.url, token)
    const project = await api<{ id: number; server_key: string }>('/projects', { name: 'shop' })
    const shop = await runShop(shopFolder, {
      DARN_URL: darn.url,
      DARN_KEY: project.server_key,
      DARN_COMMIT: head,
      DARN_ENVIRONMENT: 'production',
    })
    cleanUps.push(() => shop.process.kill())
    say(`Darn runs at ${darn.url}, and the shop at ${shop.url}.`, 'set-up')

    const { status } = await fetch(`${shop.url}/checkout`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(ORDER),
    })
    say(`A customer checks out two mugs and a gift card, and gets a ${status}.`, 'shop')
    const incident = await follow(api, await firstIncident(api, project.id, signal), say, signal)
    process.exitCode = incident.status === 'pr_created' ? 0 : 1

    console.log(json ? JSON.stringify(incident, null, 2) : formatOutcome(incident))
    const branch = incident.pull_request?.branch
    if (branch && !json) {
      console.log(`\n  git -C ${shopFolder} show ${branch}\n  cat ${join(folder, 'pull-requests', `${branch}.md`)}\n`)
    }
    if (once) return
    console.error(
      `Darn runs until Ctrl-C. Try:\n  curl -H 'Authorization: Bearer ${token}' ${darn.url}/api/v1/incidents/${incident.id}`,
    )
    await interrupted(signal)
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp()
  }
}

function apiOf(url: string, token: string): Api {
  return async <Answer>(path: string, body?: object) => {
    const response = await fetch(`${url}/api/v1${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    })
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`)
    return (await response.json()) as Answer
  }
}

async function firstIncident(api: Api, projectId: number, signal: AbortSignal): Promise<number> {
  for (const deadline = Date.now() + 15_000; Date.now() < deadline; await sleep(25)) {
    signal.throwIfAborted()
    const { incidents } = await api<{ incidents: { id: number }[] }>(`/projects/${projectId}/incidents`)
    if (incidents[0]) return incidents[0].id
  }
  throw new UserError('the shop reported no error')
}

/** Prints the incident's timeline as it grows, until the pipeline is done with it. */
async function follow(api: Api, id: number, say: Say, signal: AbortSignal): Promise<IncidentDetail> {
  for (let shown = 0; ; await sleep(100)) {
    signal.throwIfAborted()
    const incident = await api<IncidentDetail>(`/incidents/${id}`)
    if (shown === 0) say(`${incident.type}: ${incident.message}`, 'error')
    for (const { status, message } of incident.timeline.slice(shown)) say(message, status ?? '')
    shown = incident.timeline.length
    if (!IN_PROGRESS.includes(incident.status)) return incident
  }
}
