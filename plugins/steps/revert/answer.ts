import type { Trial } from 'darn/plugin'

export interface Answer {
  status: number
  location: string | null
  body: string
}

/** In `json` and `lines`, `ANY` stands for what changes by itself. Fields that `json` does not name are ignored. */
export interface Expected {
  status: number
  location?: string
  json?: unknown
  lines?: string[]
}

/** The replay scripts know this too. */
const ANY = '<any>'
const DAY_MS = 86_400_000

/** What the replay script printed. The application's own output is indented, so it cannot pass for this. */
export function answerIn(trial: Trial | undefined): Answer | undefined {
  const printed = trial?.kind === 'ran' ? /^answer: (\{.*\})$/m.exec(trial.output)?.[1] : undefined
  try {
    return printed ? JSON.parse(printed) : undefined
  } catch {
    // The middle of a long output was left out.
    return undefined
  }
}

/** What two answers of the last good commit have in common. */
export function expectedAnswer(first: Answer, second: Answer): { expected: Expected; pinsBody: boolean } {
  const location = first.location && stable(first.location, second.location) !== ANY ? first.location : undefined
  const expected: Expected = { status: first.status, location }
  try {
    expected.json = stable(JSON.parse(first.body), JSON.parse(second.body))
  } catch {
    const [a, b] = [first.body.split('\n'), second.body.split('\n')]
    if (a.length === b.length) expected.lines = stable(a, b) as string[]
  }
  return {
    expected,
    pinsBody:
      pins(expected.json) ||
      (first.body === '' ? second.body === '' : pins(expected.lines?.filter(Boolean) ?? ANY, true)),
  }
}

function stable(a: unknown, b: unknown): unknown {
  if (typeof a !== 'object' || a === null) return a === b && !tellsTheTime(a) ? a : ANY
  if (typeof b !== 'object' || b === null) return ANY
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length ? a.map((each, index) => stable(each, b[index])) : ANY
  const shared = Object.entries(a).filter(([key]) => Object.hasOwn(b, key))
  return Object.fromEntries(shared.map(([key, each]) => [key, stable(each, (b as Record<string, unknown>)[key])]))
}

/** Today's date is the same in two runs, and would make the committed replay fail tomorrow. */
function tellsTheTime(value: unknown): boolean {
  const now = Date.now()
  if (typeof value === 'number') return [value, value * 1000].some((time) => Math.abs(time - now) < DAY_MS)
  return typeof value === 'string' && value.includes(new Date(now).toISOString().slice(0, 10))
}

/** Whether any value is left to compare. An empty list is a value. */
function pins(value: unknown, needsContent = false): boolean {
  if (typeof value !== 'object' || value === null) return value !== ANY && value !== undefined
  const parts = Object.values(value)
  return parts.length === 0 ? !needsContent : parts.some((part) => pins(part))
}
