import type { Change, Fault, Workspace } from 'darn/plugin'
import { diffArrays } from 'diff'

/** A file that differs by more lines than this is undone whole or not at all. */
const MAX_EDIT_LENGTH = 2000

/** A run of lines that a commit changed, with no unchanged line inside. */
export interface Hunk {
  file: ChangedText
  /** Where it starts in the commit's version, counted from 0. */
  at: number
  added: string[]
  removed: string[]
}

interface ChangedText {
  path: string
  /** The commit's version. */
  lines: string[]
  isNew: boolean
}

/** Latin-1 maps each byte to one character and back, so a file in any encoding survives. */
function linesOf(bytes: Uint8Array | undefined): string[] {
  return (
    Buffer.from(bytes ?? [])
      .toString('latin1')
      .match(/[^\n]*\n|[^\n]+/g) ?? []
  )
}

/** The hunks that a patch may undo, those nearest the error's stack first. */
export async function hunksOf(workspace: Workspace, commit: string, { frames }: Fault): Promise<Hunk[]> {
  const hunks: Hunk[] = []
  for (const { path, patchable } of await workspace.changedFiles(commit)) {
    if (!patchable) continue
    const [before, after] = [await workspace.read(`${commit}^`, path), await workspace.read(commit, path)]
    hunks.push(...hunksIn({ path, lines: linesOf(after), isNew: !before }, linesOf(before)))
  }
  const distance = ({ file, at }: Hunk): number => {
    const name = file.path.split('/').slice(-2).join('/')
    const depth = frames.findIndex((frame) => frame.owner === 'application' && frame.file.endsWith(name))
    return depth < 0 ? Number.MAX_SAFE_INTEGER : depth * 1e6 + Math.abs((frames[depth]?.line ?? 0) - at)
  }
  return hunks.sort((a, b) => distance(a) - distance(b))
}

function hunksIn(file: ChangedText, before: string[]): Hunk[] {
  const parts = diffArrays(before, file.lines, { maxEditLength: MAX_EDIT_LENGTH })
  if (!parts) return [{ file, at: 0, added: file.lines, removed: before }]
  const hunks: Hunk[] = []
  let open: Hunk | undefined
  let at = 0
  for (const { added, removed, value } of parts) {
    if (!added && !removed) open = undefined
    else {
      if (!open) hunks.push((open = { file, at, added: [], removed: [] }))
      open[added ? 'added' : 'removed'] = value
    }
    if (!removed) at += value.length
  }
  return hunks
}

/** The commit's files with these hunks undone. */
export function undo(commit: string, hunks: Hunk[]): Change {
  const texts = new Map<ChangedText, string[]>()
  // From the bottom up, so that the positions above stay right.
  for (const { file, at, added, removed } of hunks.toSorted((a, b) => b.at - a.at)) {
    const lines = texts.get(file) ?? file.lines
    texts.set(file, [...lines.slice(0, at), ...removed, ...lines.slice(at + added.length)])
  }
  const files = [...texts].map(([{ path, isNew }, lines]) => [
    path,
    isNew ? null : Buffer.from(lines.join(''), 'latin1'),
  ])
  return { against: commit, files: Object.fromEntries(files) }
}
