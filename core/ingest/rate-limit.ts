/** Takes `count` events from a project's allowance. Gives 0, or else the seconds until it may send again. */
export type RateLimiter = (projectId: number, perMinute: number, count: number) => number

/** A token bucket for each project, in this process alone: a shared one would be a query for every event. */
export function rateLimiter(now: () => number = () => performance.now()): RateLimiter {
  const buckets = new Map<number, { tokens: number; at: number }>()
  return (projectId, perMinute, count) => {
    const at = now()
    const bucket = buckets.get(projectId) ?? { tokens: perMinute, at }
    buckets.set(projectId, bucket)
    bucket.tokens = Math.min(perMinute, bucket.tokens + ((at - bucket.at) * perMinute) / 60_000)
    bucket.at = at
    if (bucket.tokens < 1) return Math.ceil(((1 - bucket.tokens) * 60) / perMinute)
    // A batch goes in whole and leaves a debt, or one larger than the bucket could never go in at all.
    bucket.tokens -= count
    return 0
  }
}
