import { Logger as QueueLogger } from 'graphile-worker'
import type { Logger } from '../log.js'

/** Sends graphile-worker's messages to Darn's log. Its own logger writes to standard output. */
export function queueLogger(log: Logger): QueueLogger {
  return new QueueLogger(() => (level, message) => {
    const method = level === 'error' ? 'error' : level === 'warning' ? 'warn' : 'debug'
    log[method]({ from: 'graphile-worker' }, message)
  })
}
