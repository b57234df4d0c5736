import { hash } from 'node:crypto'
import type { ErrorEvent } from '../../contract/index.js'
import { toFault } from '../../ingest/event.js'
import { fingerprint } from '../../ingest/grouping/fingerprint.js'
import type { Sink } from '../sink.js'
import { listeningPorts } from './ports.js'
import { ask, proxySockets } from './rendezvous.js'

const POLL_MS = 1000
/** More stacks than this at once are a flood, which the proxy could not pair anyway. */
const MAX_PENDING = 20

export interface Claimant {
  /** Passes the event on, with the request that caused it if a proxy can tell. */
  emit(event: ErrorEvent, printedAt: number): void
  close(): Promise<void>
}

/** The process's side of pairing. It asks only proxies whose target it listens on. */
export function claimant(pid: number, sink: Sink): Claimant {
  const pending = new Set<Promise<void>>()
  // Looked up ahead of time too, since a process that crashes has closed its port by the time its stack is read.
  let lastPorts = new Set<number>()
  const poll = async (): Promise<void> => {
    if ((await proxySockets()).length === 0) return
    const ports = await listeningPorts(pid)
    if (ports.size > 0) lastPorts = ports
  }
  const polling = setInterval(poll, POLL_MS).unref()

  async function paired(event: ErrorEvent, at: number): Promise<ErrorEvent> {
    const sockets = await proxySockets()
    const fault = sockets.length > 0 ? toFault(event) : undefined
    if (!fault?.frames.length) return event
    if (!sockets.some(({ targetPort }) => lastPorts.has(targetPort))) await poll()

    const question = { at, scope: sink.scope, error: hash('sha256', fingerprint(fault) + fault.message) }
    const answers = await Promise.all(
      sockets.filter(({ targetPort }) => lastPorts.has(targetPort)).map((socket) => ask(socket, question)),
    )
    return { ...event, ...answers.find(Boolean) }
  }

  return {
    emit(event, printedAt) {
      if (event.level === 'warning' || !event.error.stack || pending.size >= MAX_PENDING) return sink.emit(event)
      const delivery: Promise<void> = paired(event, printedAt)
        .catch(() => event)
        .then((result) => sink.emit(result))
        .finally(() => pending.delete(delivery))
      pending.add(delivery)
    },
    async close() {
      clearInterval(polling)
      await Promise.all(pending)
    },
  }
}
