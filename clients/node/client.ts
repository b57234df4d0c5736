import { randomUUID } from 'node:crypto'
import { watchCrashes } from './crashes.js'
import { type CaptureOptions, createEvent, type ErrorEvent, serialize } from './event.js'
import { Outbox } from './outbox.js'
import { isError } from './plain.js'
import { destination } from './post.js'
import { warnOnce } from './warn.js'

export interface Options {
  /** The Darn server. Default: DARN_URL. */
  url?: string
  /** A key of the project. Default: DARN_KEY. */
  key?: string
  /** Default: DARN_RELEASE. */
  release?: string
  /** Default: DARN_ENVIRONMENT, then NODE_ENV. */
  environment?: string
  /** The commit that is running. Default: DARN_COMMIT. */
  commit?: string
  /** Changes the event in place, returns another, or returns null to drop it. It cannot be async. */
  beforeSend?(event: ErrorEvent): ErrorEvent | null | void
}

let settings: { labels: Partial<ErrorEvent>; beforeSend: Options['beforeSend'] } | undefined
let outbox: Outbox | undefined
let exiting = false

/** Starts reporting, if there is a url and a key. A later call replaces the options. */
export function init(options: Options = {}): void {
  settings = undefined
  guarded('reporting is off', () => {
    const { env } = process
    const { url = env.DARN_URL, key = env.DARN_KEY, release = env.DARN_RELEASE, commit = env.DARN_COMMIT } = options
    const { environment = env.DARN_ENVIRONMENT || env.NODE_ENV, beforeSend } = options
    if (!url || !key) return

    if (outbox) outbox.destination = destination(url, key)
    else {
      outbox = new Outbox(destination(url, key))
      watchCrashes((thrown) => captureException(thrown))
      process.on('exit', sendBeforeExit)
    }
    const labels = {
      release: release || undefined,
      environment: environment || undefined,
      commit_sha: commit || undefined,
    }
    settings = { labels, beforeSend }
  })
}

/** Reports an error and returns the event's id. Never throws. */
export function captureException(error: unknown, options: CaptureOptions = {}): string {
  const id = randomUUID()
  guarded('an event was dropped', () => {
    if (!settings) return
    const event = { event_id: id, ...createEvent(error, options ?? {}), ...settings.labels }
    // If this throws, the event stays unsent: it may hold what beforeSend was to remove.
    const changed = settings.beforeSend?.(event)
    if (changed === null) return
    if (changed instanceof Promise) {
      changed.catch(() => {})
      throw new Error('beforeSend cannot be async')
    }
    outbox?.add(serialize({ ...(changed ?? event), event_id: id }))
    if (exiting) sendBeforeExit()
  })
  return id
}

/** Resolves to true once the server has answered for every event, or to false when the time is up. */
export async function flush(timeoutMs = 2000): Promise<boolean> {
  return outbox?.flush(timeoutMs) ?? true
}

function sendBeforeExit(): void {
  exiting = true
  guarded('the last events were not sent', () => outbox?.sendBeforeExit())
}

function guarded(consequence: string, action: () => void): void {
  try {
    action()
  } catch (error) {
    warnOnce(consequence, isError(error) ? `${consequence}: ${error.message}` : consequence)
  }
}
