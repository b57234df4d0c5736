import { types } from 'node:util'

export interface Allowance {
  characters: number
  depth: number
}

// Bounds the walk through a large graph whose parts are shared.
const MAX_VALUES = 200_000

export function isError(value: unknown): value is Error {
  return value instanceof Error || types.isNativeError(value)
}

/** A copy that JSON can hold, of about the allowed size at most. `onCut` hears of each part left out for its size. */
export function plain(
  root: unknown,
  allowance: Allowance = { characters: 64 * 1024, depth: 8 },
  onCut?: () => void,
): unknown {
  let characters = allowance.characters
  let values = MAX_VALUES

  function cut(): string {
    onCut?.()
    return '[cut]'
  }

  function copy(read: () => unknown, ancestors: object[]): unknown {
    try {
      return copyValue(read(), ancestors)
    } catch {
      // Getters, proxies and toJSON are the application's code.
      return '[unreadable]'
    }
  }

  function copyValue(value: unknown, ancestors: object[]): unknown {
    values--
    characters--
    if (typeof value === 'string') {
      // Half of what is left, so that one long text leaves room for its neighbours.
      const kept = value.slice(0, Math.max(0, characters / 2))
      characters -= kept.length
      return kept === value ? value : kept + cut()
    }
    if (typeof value === 'bigint' || typeof value === 'symbol') return value.toString()
    if (typeof value === 'function') return undefined
    if (typeof value !== 'object' || value === null) return value
    if (ancestors.includes(value)) return '[circular]'
    if (ArrayBuffer.isView(value) || types.isAnyArrayBuffer(value)) return `[${value.byteLength} bytes]`
    if (ancestors.length >= allowance.depth) return cut()

    const inside = [...ancestors, value]
    const data = dataOf(value)
    if (typeof data !== 'object' || data === null) return copyValue(data, inside)
    const entries: [string, unknown][] = []
    for (const key of Array.isArray(data) ? data.keys() : Object.keys(data)) {
      characters -= typeof key === 'string' ? key.length : 0
      if (characters < 0 || values < 0) {
        entries.push(['…', cut()])
        break
      }
      entries.push([String(key), copy(() => Reflect.get(data, key), inside)])
    }
    return Array.isArray(data) ? entries.map(([, item]) => item) : Object.fromEntries(entries)
  }

  return copy(() => root, [])
}

function dataOf(value: object): unknown {
  // Not an error's other fields: those of HTTP clients hold the outgoing request, with its credentials.
  if (isError(value)) return { type: value.name, message: value.message, stack: value.stack, cause: value.cause }
  if (value instanceof Map || value instanceof Set) return [...value]
  return 'toJSON' in value && typeof value.toJSON === 'function' ? value.toJSON() : value
}
