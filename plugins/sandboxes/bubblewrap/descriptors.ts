import { openSync, readdirSync, readFileSync } from 'node:fs'

const O_CLOEXEC = 0o2000000

let inherited: number[] | undefined
let devNull: number | undefined

/**
 * Extends a child's `stdio` with /dev/null in place of each descriptor that Darn's own parent left open.
 * Neither Node nor bwrap closes those, and they could lead anywhere on the host.
 */
export function withoutInherited<Entry>(stdio: Entry[]): (Entry | number | 'ignore')[] {
  const open = (inherited ??= readdirSync('/proc/self/fd').map(Number).filter(survivesExec))
  return Array.from(
    { length: Math.max(stdio.length, ...open.map((fd) => fd + 1)) },
    (_, fd) => stdio[fd] ?? (open.includes(fd) ? (devNull ??= openSync('/dev/null', 'r')) : 'ignore'),
  )
}

function survivesExec(fd: number): boolean {
  try {
    const flags = readFileSync(`/proc/self/fdinfo/${fd}`, 'utf8').match(/^flags:\s+(\d+)/m)?.[1] ?? '0'
    return (parseInt(flags, 8) & O_CLOEXEC) === 0
  } catch {
    // Closed since it was listed.
    return false
  }
}
