import type { Exchange } from '../../contract/index.js'

/** A stack that a process printed. `error` is the same for repeats of one error. */
export interface Claim {
  at: number
  error: string
}

export interface Timing {
  /** How long after its response a request's stack may appear. The matcher waits this long for rivals. */
  settleMs: number
  /** Nothing is held for longer. */
  maxWaitMs: number
}

const TIMING: Timing = { settleMs: 700, maxWaitMs: 3000 }
const MAX_HELD = 100
const PIPE_DELAY_MS = 100

/** A refused request never reached the process, unless it killed it and was refused when the proxy tried again. */
function mayHaveArrived({ failure, startedAt, endedAt }: Exchange, claims: Claim[]): boolean {
  return failure?.code !== 'ECONNREFUSED' || claims.some(({ at }) => at >= startedAt && at <= endedAt + PIPE_DELAY_MS)
}

/**
 * Pairs failed requests with stacks. All that happens close together is judged as one episode, which pairs only if no
 * choice could be wrong: every failure is the same request, and every stack the same error.
 */
export class Matcher {
  #failures: { exchange: Exchange; decide(claimed: boolean): void }[] = []
  #claims: { claim: Claim; decide(exchange: Exchange | undefined): void }[] = []
  readonly #unanswered = new Set<{ startedAt: number }>()
  #heldSince = 0
  #lastAt = 0
  /** Part of this episode was let go already, so what is left of it cannot be trusted. */
  #muddled = false
  #timer: NodeJS.Timeout | undefined

  constructor(private readonly timing = TIMING) {}

  /** The proxy's `intercept`. */
  readonly intercept = (): ((exchange: Exchange | undefined) => Promise<boolean>) => {
    const request = { startedAt: Date.now() }
    this.#unanswered.add(request)
    return async (exchange) => {
      this.#unanswered.delete(request)
      if (!exchange) return false
      return new Promise((decide) => this.#hold(() => this.#failures.push({ exchange, decide })))
    }
  }

  /** The request that this stack was printed for, if that is certain. */
  claim(claim: Claim): Promise<Exchange | undefined> {
    return new Promise((decide) => this.#hold(() => this.#claims.push({ claim, decide })))
  }

  #hold(add: () => void): void {
    const now = Date.now()
    if (!this.#timer) {
      this.#heldSince = now
      this.#muddled &&= now - this.#lastAt < this.timing.settleMs
      this.#timer = setInterval(() => this.#review(), 25)
    }
    this.#lastAt = now
    add()
    if (this.#failures.length + this.#claims.length >= MAX_HELD) this.#judge(true)
  }

  #review(): void {
    const now = Date.now()
    const quiet = now - this.#lastAt >= this.timing.settleMs
    // A request that was under way when a stack appeared may be its cause, and has yet to fail.
    const open = [...this.#unanswered].some(({ startedAt }) => this.#claims.some(({ claim }) => startedAt <= claim.at))
    if (quiet && !open) this.#judge(false)
    else if (now - this.#heldSince >= this.timing.maxWaitMs) this.#judge(!quiet)
  }

  #judge(cutShort: boolean): void {
    clearInterval(this.#timer)
    this.#timer = undefined
    const [held, claims] = [this.#failures.splice(0), this.#claims.splice(0)]
    const failures = held.filter(({ exchange }) =>
      mayHaveArrived(
        exchange,
        claims.map(({ claim }) => claim),
      ),
    )
    for (const failure of held) if (!failures.includes(failure)) failure.decide(false)
    const requests = new Set(
      failures.map(({ exchange: { request } }) => JSON.stringify([request.method, request.url, request.body])),
    )
    const errors = new Set(claims.map(({ claim }) => claim.error))
    const certain = !cutShort && !this.#muddled && requests.size === 1 && errors.size === 1
    this.#muddled = cutShort

    for (const { exchange, decide } of failures) {
      const fits = ({ claim: { at } }: { claim: Claim }): boolean =>
        at >= exchange.startedAt && at <= exchange.endedAt + this.timing.settleMs
      const index = certain ? claims.findIndex(fits) : -1
      if (index >= 0) claims.splice(index, 1)[0]?.decide(exchange)
      decide(index >= 0)
    }
    for (const { decide } of claims) decide(undefined)
  }
}
