import type { Change, Commands, Fault, Trial, Workspace } from '../contract/index.js'
import { Setback } from '../incidents/setback.js'
import { lookForFault } from '../proof/same-error.js'
import { protectedKind } from '../repository/file-kinds.js'
import { firstParents } from '../repository/history.js'
import type { Trees } from '../repository/trees.js'
import type { Runner } from './runner.js'

/** What steps get in place of the clone and the sandbox themselves. */
export function createWorkspace(
  trees: Trees,
  runner: Runner,
  base: string,
  commands: Commands,
  fault: Fault,
): Workspace {
  async function run(commit: string, changes: Change[], command: string): Promise<Trial> {
    let tree = commit
    for (const { files, against = commit } of changes) {
      const diff = await trees.diffOf(against, files)
      const applied = 'refused' in diff ? diff : await trees.apply(tree, diff)
      if ('refused' in applied) return { kind: 'conflict' }
      tree = applied.tree
    }
    try {
      const result = await runner(commit, tree, command)
      const { shown } = await lookForFault(fault, result, trees, commit, tree)
      return { kind: 'ran', passed: result.exitCode === 0, showsFault: shown, output: result.output }
    } catch (error) {
      // An old commit that no longer installs is one to skip, not the end of the job.
      if (error instanceof Setback && error.code === 'install_failed')
        return { kind: 'install_failed', output: error.message }
      throw error
    }
  }

  return {
    base,
    commands,
    run,
    history: (limit) => firstParents(trees.git, base, limit),
    read: (commit, path) => trees.read(commit, path),
    changedFiles: async (commit) =>
      (await trees.differences(`${commit}^`, commit)).map(({ path, modes, lines }) => ({
        path,
        patchable: !protectedKind(path) && lines !== undefined && modes.every((mode) => /^(?:100|000)/.test(mode)),
      })),
  }
}
