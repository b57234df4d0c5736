import { destination, pino, stdTimeFunctions, type Logger } from 'pino'

export type { Logger }

/** JSON lines on standard error, which leaves standard output to the commands' results. */
export function createLog(level: string): Logger {
  return pino(
    { level, timestamp: stdTimeFunctions.isoTime, formatters: { level: (name) => ({ level: name }) } },
    destination({ dest: 2, sync: true }),
  )
}
