import { spawnSync } from 'node:child_process'
import { warnOnce } from './warn.js'

const REQUEST_TIMEOUT_MS = 4000
const EXIT_TIMEOUT_MS = 2000

export interface Destination {
  url: string
  headers: Record<string, string>
}

/** A refusal is `settled` too: sending the same again would not help. */
export type Answer = { kind: 'settled' } | { kind: 'retry'; afterMs: number }

export function destination(serverUrl: string, key: string): Destination {
  const url = `${serverUrl.replace(/\/+$/, '')}/api/v1/events`
  if (!URL.canParse(url) || !/^https?:/i.test(url)) throw new Error('the url must start with http:// or https://')
  return { url, headers: { 'content-type': 'application/json', 'x-api-key': key.trim() } }
}

export async function post({ url, headers }: Destination, body: string): Promise<Answer> {
  try {
    const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS)
    // Following a redirect would hand the key to another host.
    const response = await fetch(url, { method: 'POST', headers, body, signal, redirect: 'manual' })
    const text = await response.text()
    if (response.status >= 500 || response.status === 429 || response.status === 408) {
      return { kind: 'retry', afterMs: retryAfterMs(response.headers.get('retry-after') ?? '') }
    }
    if (!response.ok) warnOfRefusal(response.status, text)
    return { kind: 'settled' }
  } catch {
    warnOnce('unreachable', `cannot reach ${new URL(url).origin}`)
    return { kind: 'retry', afterMs: 0 }
  }
}

// Inline rather than a file, so that it survives a bundler.
const SENDER = `
const { url, headers, bodies } = JSON.parse(require('node:fs').readFileSync(0, 'utf8'))
Promise.all(bodies.map(async (body) => {
  const response = await fetch(url, { method: 'POST', headers, body, redirect: 'manual' })
  return { status: response.status, text: (await response.text()).slice(0, 1000) }
})).then((answers) => console.log(JSON.stringify(answers)))
`

/** For a process that is exiting: its event loop will not turn again, so a child process sends while it waits. */
export function postBlocking(to: Destination, bodies: string[]): void {
  // The application's other options could preload the application itself.
  const trustOptions = process.env.NODE_OPTIONS?.match(/--use-\w+-ca\b/g) ?? []
  const { status, stdout } = spawnSync(process.execPath, ['-e', SENDER], {
    input: JSON.stringify({ ...to, bodies }),
    env: { ...process.env, NODE_OPTIONS: trustOptions.join(' ') },
    timeout: EXIT_TIMEOUT_MS,
    killSignal: 'SIGKILL',
    windowsHide: true,
  })
  if (status !== 0) return warnOnce('unreachable', `cannot reach ${new URL(to.url).origin}`)
  for (const answer of JSON.parse(stdout.toString()) as { status: number; text: string }[]) {
    if (answer.status >= 300) warnOfRefusal(answer.status, answer.text)
  }
}

function retryAfterMs(header: string): number {
  return (/^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0
}

function warnOfRefusal(status: number, text: string): void {
  warnOnce(
    `status ${status}`,
    `the server refused events with ${status}: ${text.replace(/\p{Cc}+/gu, ' ').slice(0, 300)}`,
  )
}
