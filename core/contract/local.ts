// Sources that run beside the user's program. Core runs the program and the proxy, and hands over what it sees.
import type { ErrorEvent, RecordedRequest } from './event.js'

/** Never blocks and never throws. Core masks the event, and adds the environment and the process's or proxy's id. */
export type Emit = (event: ErrorEvent) => void

export interface OutputContext {
  /** The process's id, as in `darn run --id`. */
  id: string
  emit: Emit
}

/** Called on the path of the program's output, so each call must be quick, and memory must stay bounded. */
export interface OutputReader {
  /** Chunks may end anywhere. A terminal and a file have only `stdout`. */
  write(chunk: Uint8Array, stream: 'stdout' | 'stderr'): void
  /** The program has been silent for a moment, so an error that may have had more lines is complete. */
  idle(): void
  /** `exit` is absent for a log, and for a program that its user stopped. */
  end(exit?: { code: number | null; signal: string | null }): void
}

export interface TrafficContext {
  /** The proxy's id, as in `darn proxy --id`. */
  id: string
  target: URL
  emit: Emit
  /** Adds a line to the proxy's traffic log, for what a source takes in by itself. `type` is what readers filter by. */
  record(type: string, message: string, details?: object): void
  /** Gets a path from the target, within limits on size and time. Undefined unless it answers 200. */
  fetchFromTarget(path: string): Promise<{ text: string; headers: Record<string, string> } | undefined>
}

export interface TrafficWatcher {
  /** Each request that ended in a status of 400 or more, or in no response. */
  failed?(exchange: Exchange): void
  /**
   * JavaScript for every HTML page, run before the page's own. It is the body of a function whose one argument,
   * `send(name, data)`, posts JSON to `inbox[name]` and never throws.
   */
  pageScript?: string
  /** Takes JSON that is posted to `/__darn/<name>` on the proxy. Throwing refuses it with a 400 and the message. */
  inbox?: Record<string, (data: unknown) => void | Promise<void>>
}

export interface Exchange {
  /** `body` is text, and only there if all of it was small enough to keep. */
  request: RecordedRequest
  websocket: boolean
  /** In milliseconds since 1970. */
  startedAt: number
  endedAt: number
  /** `body` is the start of the body, unpacked, as text. */
  response?: { status: number; headers: Record<string, string>; body: string }
  /** Why there was no response, or no whole one. `code` is Node's, such as `ECONNREFUSED`. */
  failure?: { code: string; message: string }
}
