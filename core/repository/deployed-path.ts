import { pathOf } from '../stack/identity.js'

/** How many folders and names two paths share at their ends. */
export function commonEnding(a: string, b: string): number {
  const [left, right] = [a.split('/').reverse(), b.split('/').reverse()]
  const differsAt = left.findIndex((name, index) => name !== right[index])
  return differsAt < 0 ? left.length : differsAt
}

/** The repository's files that a frame's path or URL may stand for: those with the longest common ending. */
export function repositoryPaths(file: string, paths: string[]): string[] {
  const deployed = pathOf(file)
  const name = deployed.slice(deployed.lastIndexOf('/') + 1)
  const scored = paths
    .filter((path) => path.endsWith(name))
    .map((path) => {
      const shared = commonEnding(deployed, path)
      // Among equals, a path that is matched whole beats one that only ends alike.
      return { path, score: shared > 0 && shared === path.split('/').length ? shared + 0.5 : shared }
    })
  const best = scored.reduce((most, { score }) => Math.max(most, score), 1)
  return scored.filter(({ score }) => score === best).map(({ path }) => path)
}
