import { hash } from 'node:crypto'
import { unescape } from 'node:querystring'
import type { TrafficContext } from 'darn/plugin'
import { LRUCache } from 'lru-cache'
import type { SourceMapConsumer } from 'source-map'
import type { Position } from './frames.js'
import { resolvePath, sourcePath } from './source-path.js'

const MAX_MAPS = 100
const MAX_TOTAL_LENGTH = 64 * 1024 * 1024

/** Vite stamps each hot update and each build of a dependency, so such an address always means the same code. */
const STAMPED = /[?&]t=\d{13}\b|^\/node_modules\/.*[?&]v=[\da-f]{8}\b/
const MAP_COMMENT = /\/[/*][#@] ?sourceMappingURL=([^\s*]+)/g

interface ParsedMap {
  consumer: SourceMapConsumer
  /** What its sources are relative to. */
  path: string
}

/** The dev server's source maps. */
export class SourceMaps {
  readonly #fetch: TrafficContext['fetchFromTarget']
  readonly #loading = new Map<string, Promise<ParsedMap | undefined>>()
  readonly #parsed = new LRUCache<string, ParsedMap>({
    max: MAX_MAPS,
    maxSize: MAX_TOTAL_LENGTH,
    // Mappings live in WebAssembly memory. Freed a moment later, when lookups that already hold the map are done.
    dispose: ({ consumer }) => setImmediate(() => consumer.destroy()),
  })

  constructor(fetchFromTarget: TrafficContext['fetchFromTarget']) {
    this.#fetch = fetchFromTarget
  }

  /** Undefined if the script has no map, a broken one, or one that does not cover the position. */
  async original(
    script: string,
    { line, column }: Position,
  ): Promise<{ file: string; position: Position } | undefined> {
    try {
      const map = await this.#mapOf(script)
      // The library counts columns from 0.
      const found = map?.consumer.originalPositionFor({ line, column: Math.max(0, column - 1) })
      if (!map || !found?.source || found.line === null) return undefined
      return {
        file: sourcePath(found.source, map.path),
        position: { line: found.line, column: (found.column ?? 0) + 1 },
      }
    } catch {
      return undefined
    }
  }

  #mapOf(script: string): Promise<ParsedMap | undefined> {
    const loading = this.#loading.get(script) ?? this.#load(script).finally(() => this.#loading.delete(script))
    this.#loading.set(script, loading)
    return loading
  }

  async #load(script: string): Promise<ParsedMap | undefined> {
    const stamped = this.#parsed.get(script)
    if (stamped) return stamped
    const fetched = await this.#fetchMap(script)
    if (!fetched) return undefined
    // Any other address may serve new code at any time, so its map is fetched again, and only the parsing is saved.
    const key = STAMPED.test(script) ? script : `${hash('sha256', fetched.text)} ${fetched.path}`
    const known = this.#parsed.get(key)
    if (known) return known
    const library = await import('source-map')
    const map = { consumer: await new library.SourceMapConsumer(fetched.text), path: fetched.path }
    this.#parsed.set(key, map, { size: fetched.text.length })
    return map
  }

  async #fetchMap(script: string): Promise<{ text: string; path: string } | undefined> {
    const code = await this.#fetch(script)
    if (!code) return undefined
    const link =
      code.headers.sourcemap ?? code.headers['x-sourcemap'] ?? [...code.text.matchAll(MAP_COMMENT)].at(-1)?.[1]
    if (!link) return undefined
    if (link.startsWith('data:')) return { text: dataOf(link), path: script }
    const path = resolvePath(link, script)
    const map = await this.#fetch(path)
    return map && { text: map.text, path }
  }
}

function dataOf(url: string): string {
  const comma = url.indexOf(',')
  const data = url.slice(comma + 1)
  return url.slice(0, comma).endsWith(';base64') ? Buffer.from(data, 'base64').toString() : unescape(data)
}
