import { type Destination, post, postBlocking } from './post.js'
import { warnOnce } from './warn.js'

const MAX_WAITING_EVENTS = 1000
const MAX_WAITING_BYTES = 8 * 1024 ** 2
const MAX_BATCH_EVENTS = 100
const MAX_BATCH_BYTES = 1024 ** 2
const FIRST_BACK_OFF_MS = 500
const MAX_BACK_OFF_MS = 30_000
const MAX_RETRY_AFTER_MS = 600_000

interface Waiting {
  json: string
  bytes: number
}

/** Holds each event until the server has answered for it. One request is under way at a time. */
export class Outbox {
  destination: Destination
  readonly #waiting = new Set<Waiting>()
  readonly #onEmpty = new Set<() => void>()
  #bytes = 0
  #busy = false
  #failures = 0

  constructor(destination: Destination) {
    this.destination = destination
  }

  add(json: string): void {
    const event = { json, bytes: Buffer.byteLength(json) }
    this.#waiting.add(event)
    this.#bytes += event.bytes
    // The oldest go, because the newest may be the crash.
    for (const oldest of this.#waiting) {
      if (this.#waiting.size <= MAX_WAITING_EVENTS && this.#bytes <= MAX_WAITING_BYTES) break
      this.#remove(oldest)
      warnOnce('full', 'too many events are waiting, so the oldest are dropped')
    }
    if (this.#busy) return
    this.#busy = true
    process.nextTick(() => this.#send())
  }

  flush(timeoutMs: number): Promise<boolean> {
    if (this.#waiting.size === 0) return Promise.resolve(true)
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer)
        this.#onEmpty.delete(finish)
        resolve(this.#waiting.size === 0)
      }
      const timer = setTimeout(finish, Math.min(timeoutMs, 2 ** 31 - 1))
      this.#onEmpty.add(finish)
    })
  }

  /** Includes the request under way, which may never finish. The server counts a repeated id once. */
  sendBeforeExit(): void {
    const bodies = [...this.#batches()].map(toBody)
    for (const event of this.#waiting) this.#remove(event)
    if (bodies.length > 0) postBlocking(this.destination, bodies)
  }

  async #send(): Promise<void> {
    for (;;) {
      const [batch] = this.#batches()
      if (!batch) break
      const answer = await post(this.destination, toBody(batch))
      if (answer.kind === 'retry') return this.#sendLater(answer.afterMs)
      this.#failures = 0
      for (const event of batch) this.#remove(event)
    }
    this.#busy = false
    for (const finish of this.#onEmpty) finish()
  }

  #sendLater(askedMs: number): void {
    // The random part keeps a fleet from coming back all at once.
    const backOff = Math.min(FIRST_BACK_OFF_MS * 2 ** this.#failures++, MAX_BACK_OFF_MS) * (1 - Math.random() / 2)
    setTimeout(() => this.#send(), Math.max(backOff, Math.min(askedMs, MAX_RETRY_AFTER_MS))).unref()
  }

  *#batches(): Generator<Waiting[]> {
    let batch: Waiting[] = []
    let bytes = 0
    for (const event of this.#waiting) {
      const punctuation = batch.length + 2
      if (batch.length === MAX_BATCH_EVENTS || bytes + event.bytes + punctuation > MAX_BATCH_BYTES) {
        yield batch
        batch = []
        bytes = 0
      }
      batch.push(event)
      bytes += event.bytes
    }
    if (batch.length > 0) yield batch
  }

  #remove(event: Waiting): void {
    if (this.#waiting.delete(event)) this.#bytes -= event.bytes
  }
}

function toBody(batch: Waiting[]): string {
  return `[${batch.map(({ json }) => json).join(',')}]`
}
