import { hash } from 'node:crypto'
import { chmodSync, chownSync, lstatSync, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { messageOf, UserError } from '../../user-error.js'

export interface Account {
  uid: number
  gid: number
}

export interface ClusterFolders {
  /** Holds the cluster and its log. */
  home: string
  data: string
  sockets: string
  /** Who runs the server, when that cannot be Darn's own user. */
  account?: Account
}

export const SOCKET_NAME = '.s.PGSQL.5432'
const MAX_SOCKET_PATH_BYTES = 103
const NOBODY: Account = { uid: 65_534, gid: 65_534 }

export function prepareFolders(dataDirectory: string): ClusterFolders {
  try {
    mkdirSync(dataDirectory, { recursive: true })
    const parent = realpathSync(dataDirectory)
    const home = join(parent, 'postgres')
    const account = process.getuid?.() === 0 ? unprivilegedAccount(home) : undefined
    if (account) letEnter(parent, account)
    makePrivate(home, account)

    const fits = Buffer.byteLength(join(home, SOCKET_NAME)) <= MAX_SOCKET_PATH_BYTES
    const sockets = fits ? home : `/tmp/darn-${hash('sha256', home).slice(0, 16)}`
    makePrivate(sockets, account)
    return { home, data: join(home, 'data'), sockets, account }
  } catch (error) {
    throw new UserError(`cannot use the data folder ${dataDirectory}: ${messageOf(error)}`)
  }
}

/** PostgreSQL refuses to run as root. A cluster that exists keeps its owner. */
function unprivilegedAccount(home: string): Account {
  const existing = statSync(home, { throwIfNoEntry: false })
  if (existing && existing.uid !== 0) return { uid: existing.uid, gid: existing.gid }
  const [, uid, gid] = /^postgres:[^:]*:(\d+):(\d+)/m.exec(readFileSync('/etc/passwd', 'utf8')) ?? []
  return uid ? { uid: Number(uid), gid: Number(gid) } : NOBODY
}

/** The data folder is Darn's to open. The folders above it are not. */
function letEnter(folder: string, account: Account): void {
  chmodSync(folder, statSync(folder).mode | 0o011)
  for (let above = dirname(folder); above !== dirname(above); above = dirname(above)) {
    const { mode, uid, gid } = statSync(above)
    if (mode & (uid === account.uid ? 0o100 : gid === account.gid ? 0o010 : 0o001)) continue
    throw new Error(
      `PostgreSQL will not run as root, and other users cannot enter ${above}. ` +
        'Set DARN_DATA_DIR to a folder elsewhere, such as /var/lib/darn.',
    )
  }
}

/** The socket asks for no password, so its folder is the lock. */
function makePrivate(folder: string, account: Account | undefined): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const stats = lstatSync(folder)
  if (!stats.isDirectory() || (stats.uid !== process.getuid?.() && stats.uid !== account?.uid)) {
    throw new Error(`${folder} belongs to another user`)
  }
  chmodSync(folder, 0o700)
  if (account) chownSync(folder, account.uid, account.gid)
}
