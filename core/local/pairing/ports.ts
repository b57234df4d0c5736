import { readdir, readFile, readlink } from 'node:fs/promises'

const LISTEN = '0A'

// Any process may end while it is being looked at.
const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => [])
const textOf = (file: string): Promise<string> => readFile(file, 'utf8').catch(() => '')

/** The TCP ports on which a process or one of its descendants listens. None where there is no /proc. */
export async function listeningPorts(pid: number): Promise<Set<number>> {
  const descriptors = new Set<string>()
  for (const each of await family(pid)) {
    const links = (await namesIn(`/proc/${each}/fd`)).map((fd) => readlink(`/proc/${each}/fd/${fd}`).catch(() => ''))
    for (const link of await Promise.all(links)) descriptors.add(link)
  }
  const ports = new Set<number>()
  for (const row of `${await textOf('/proc/net/tcp')}${await textOf('/proc/net/tcp6')}`.split('\n')) {
    // 0: 0100007F:0BB8 00000000:0000 0A 00000000:00000000 00:00000000 00000000 1000 0 53214 …
    const [, address = '', , state, , , , , , inode] = row.trim().split(/ +/)
    if (state === LISTEN && descriptors.has(`socket:[${inode}]`)) ports.add(Number.parseInt(address.slice(-4), 16))
  }
  return ports
}

async function family(root: number): Promise<Set<string>> {
  const pids = (await namesIn('/proc')).filter((name) => /^\d+$/.test(name))
  // 4242 (a name) S 4200 …
  const parents = await Promise.all(
    pids.map(async (pid) => /\) \S (\d+)[^)]*$/.exec(await textOf(`/proc/${pid}/stat`))?.[1]),
  )
  const members = new Set([String(root)])
  // A set's iteration reaches what is added during it.
  for (const member of members) pids.forEach((pid, index) => parents[index] === member && members.add(pid))
  return members
}
