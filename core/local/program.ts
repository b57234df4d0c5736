import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'

export interface Exit {
  code: number | null
  signal: NodeJS.Signals | null
}

const LINGER_MS = 200

/** A child's exit, once its output has been read. What it left running may keep the pipes open, and is not waited for. */
export async function exitOf(child: ChildProcess): Promise<Exit> {
  const closed = once(child, 'close').then(
    () => true,
    () => true,
  )
  const [code, signal] = await once(child, 'exit')
  // A slow reader of our own output holds the child's back, and then there is more to come.
  const isHeldBack = (): boolean => Boolean(child.stdout?.isPaused() || child.stderr?.isPaused())
  let wasHeldBack = true
  while (wasHeldBack || isHeldBack()) {
    wasHeldBack = isHeldBack()
    if (await Promise.race([closed, sleep(LINGER_MS, false, { ref: false })])) break
  }
  return { code, signal }
}
