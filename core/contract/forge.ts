/** Where a project's repository lives, and how a change is proposed there. */
export interface Forge {
  /** Asked before each clone and push, so a short-lived token can be minted here. */
  remote(): Promise<Remote>
  /** May be called again for the same branch after a crash, and must then return the same pull request. */
  publish(proposal: Proposal): Promise<PullRequest>
}

export interface Remote {
  url: string
  /** The branch to fix. The default is the remote's own default branch. */
  branch?: string
  /** For HTTP(S). Core keeps them out of arguments, logs and `.git/config`. */
  credentials?: { username: string; password: string }
}

export interface Proposal {
  branch: string
  /** The branch to merge into. */
  target: string
  title: string
  /** Markdown, with the proof. */
  description: string
  /** Creates the branch on the remote. It never moves an existing one, and rejects once the worker's lease is gone. */
  push(): Promise<void>
  signal: AbortSignal
}

export interface PullRequest {
  /** Where a person reviews it, if the forge has such a page. */
  url?: string
}
