import { parseV8Call } from '../../stack/dialects/javascript.js'
import type { PrintedError } from '../../stack/parse.js'
import { allPoints, type Point } from './tap-points.js'
import { headedError } from './thrown.js'

/** What the YAML blocks of the failed points say was thrown. */
export const errorsInPoints = (points: Point[]): PrintedError[] =>
  allPoints(points)
    .filter(({ outcome }) => outcome === 'failed')
    .flatMap(errorInPoint)

function errorInPoint({ name, fields }: Point): PrintedError[] {
  const stack = (fields.get('stack') ?? '').split('\n')
  // tape prints the stack as it is; Node and node-tap drop the heading and each `at `.
  if (fields.has('operator')) return headedError(stack)
  const frames = stack.flatMap((line) => parseV8Call(line.trim()) ?? [])
  if (frames.length === 0) return []
  // Both leave out the type of a plain Error.
  if (fields.has('failureType')) {
    return [{ type: fields.get('name') ?? 'Error', message: fields.get('error') ?? '', frames }]
  }
  return [{ type: fields.get('type') ?? (fields.has('tapCaught') ? 'Error' : ''), message: name, frames }]
}
