import { simpleGit, type SimpleGit } from 'simple-git'
import type { Remote } from '../contract/index.js'
import { ISOLATED } from './git.js'

const SILENCE_MS = 120_000

/** What reaching a remote may need: SSH keys and agent, proxies, private certificate authorities. */
const INHERITED = ['PATH', 'HOME', 'SSH_AUTH_SOCK', 'GIT_SSL_CAINFO', 'SSL_CERT_FILE', 'SSL_CERT_DIR']
const PROXIES = ['http_proxy', 'https_proxy', 'no_proxy', 'HTTPS_PROXY', 'NO_PROXY']

export interface RemoteAccess {
  /** A bare clone, into the folder. */
  clone(): Promise<void>
  fetch(branch: string): Promise<void>
  /** The commit that a branch is at, if it exists. */
  tipOf(branch: string): Promise<string | undefined>
  /** Fails if the branch exists. */
  createBranch(branch: string, commit: string): Promise<void>
}

export function remoteAccess(remote: Remote, directory: string, signal: AbortSignal): RemoteAccess {
  const git = client(remote, directory, signal)
  const ref = (branch: string): string => `refs/heads/${branch}`
  // `--progress` keeps a long transfer from being taken for silence.
  return {
    clone: async () => void (await git.clone(remote.url, '.', ['--bare', '--progress'])),
    fetch: async (branch) =>
      void (await git.raw('fetch', '--progress', '--', remote.url, `+${ref(branch)}:${ref(branch)}`)),
    tipOf: async (branch) => (await git.raw('ls-remote', '--', remote.url, ref(branch))).split('\t')[0] || undefined,
    // A lease on nothing: the remote itself refuses if the branch is there, even one that could be fast-forwarded.
    createBranch: async (branch, commit) =>
      void (await git.raw('push', `--force-with-lease=${ref(branch)}:`, '--', remote.url, `${commit}:${ref(branch)}`)),
  }
}

function client({ url, credentials }: Remote, directory: string, signal: AbortSignal): SimpleGit {
  const env: Record<string, string> = { ...ISOLATED }
  for (const name of [...INHERITED, ...PROXIES]) if (process.env[name]) env[name] = process.env[name]
  if (credentials) {
    // In the environment, since arguments show in `ps` and a URL is saved in the clone's configuration.
    const basic = Buffer.from(`${credentials.username}:${credentials.password}`).toString('base64')
    env.GIT_CONFIG_COUNT = '1'
    env.GIT_CONFIG_KEY_0 = `http.${new URL(url).origin}/.extraHeader`
    env.GIT_CONFIG_VALUE_0 = `Authorization: Basic ${basic}`
  }
  const options = { abort: signal, timeout: { block: SILENCE_MS }, allowEnvironment: Object.keys(env) }
  return simpleGit({ baseDir: directory, ...options }).env(env)
}
