import { unescape } from 'node:querystring'

/** Stands in for the target while paths are resolved. It is never called. */
const ROOT = 'http://target.invalid'

/** Where a link in the file at `from` leads on the target. A host in the link is dropped. */
export function resolvePath(link: string, from: string): string {
  const url = new URL(link, ROOT + from)
  return url.pathname + url.search
}

/** One of a map's `sources` as a path in the project, or as an absolute one where the map gives only that. */
export function sourcePath(source: string, mapPath: string): string {
  const path = unescape(resolvePath(source, mapPath).replace(/\?.*/, ''))
  if (path.startsWith('/@fs/')) return path.slice('/@fs'.length)
  if (/^(?:file:|\/)/.test(source)) return path
  return path.replace(/^\/(?:\[project\]\/)?/, '')
}
