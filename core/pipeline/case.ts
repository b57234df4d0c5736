import { mkdtemp } from 'node:fs/promises'
import { join } from 'node:path'
import type { ProjectSetup } from '../config/project-setup.js'
import type { Fault, Forge, StepContext } from '../contract/index.js'
import type { Reason } from '../incidents/reasons.js'
import type { Candidate, Publication } from '../incidents/records.js'
import { cloneRepository, type Clone } from '../repository/clone.js'
import { commitOfFault } from '../repository/history.js'
import { createRunner, type Runner, type RunnerPlaces } from '../workspace/runner.js'
import { createWorkspace } from '../workspace/workspace.js'

/** One incident as the stages see it. They know nothing of the database, so `darn fix` runs them without one. */
export interface Case extends RunnerPlaces {
  setup: ProjectSetup
  /** With personal data replaced. */
  fault: Fault
  mayReplay: boolean
  notes: string[]
  journal: Journal
  signal: AbortSignal
}

/** Where the stages write. In a worker, each write is fenced by its lease. */
export interface Journal {
  progress(message: string): Promise<void>
  candidate(candidate: Candidate): Promise<void>
  /** Recorded before a push, so that whoever takes over can tell the branch for Darn's own. */
  intend(publication: Publication): Promise<void>
  intentions(): Promise<Publication[]>
  /** Throws if the work is no longer this worker's. */
  fence(): Promise<void>
}

export type Stopped = { kind: 'stopped'; reason: Reason }

export const stopped = (code: Reason['code'], message: string): Stopped => ({
  kind: 'stopped',
  reason: { code, message },
})

export const NO_REPOSITORY = stopped(
  'repository_not_configured',
  'This looks like a bug in the application, but the project has no repository.',
)

/** A case with its repository cloned. */
export interface OpenCase extends Case {
  forge: Forge
  clone: Clone
  run: Runner
  context: StepContext
}

export async function openCase(theCase: Case, forge: Forge): Promise<OpenCase> {
  const { setup, fault, notes, mayReplay, journal, signal } = theCase
  const clone = await cloneRepository(forge, await mkdtemp(join(theCase.directory, 'clone-')), signal)
  const base = (await commitOfFault(clone.trees.git, clone.head, fault)) ?? clone.head
  const run = createRunner(clone.trees, setup, theCase, signal)
  const { test, start, reproduce } = setup.settings.commands
  const workspace = createWorkspace(clone.trees, run, base, { test, start, reproduce }, fault)
  // A copy, so that no step can change what the gate compares with.
  const context = { fault: structuredClone(fault), notes, mayReplay, workspace, signal, progress: journal.progress }
  return { ...theCase, forge, clone, run, context }
}
