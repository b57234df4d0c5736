import { setTimeout as sleep } from 'node:timers/promises'

/** Polls until `probe` gives something. The limit only keeps a broken test from hanging. */
export async function until(what, probe) {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(50)) {
    const value = await probe()
    if (value) return value
  }
  throw new Error(`gave up waiting for ${what}`)
}
