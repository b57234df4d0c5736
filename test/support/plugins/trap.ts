import { existsSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'

/**
 * A test sets a trap by writing a file named after a point. It holds `throw`, or a signal that the worker then sends
 * itself. It is sprung once, unless it ends in ` always`.
 */
export function passPoint(point) {
  const file = join(process.env.TRAPS, point)
  if (!existsSync(file)) return
  const [action, always] = readFileSync(file, 'utf8').split(' ')
  if (!always) renameSync(file, `${file}.sprung`)
  if (action === 'throw') throw new Error(`trapped at ${point} \0 with a NUL`)
  process.kill(process.pid, action)
}
