import { maskAssignments } from './assignments.js'
import { hintFinder } from './hints.js'
import { SECRET_NAME_HINTS } from './names.js'
import { SHAPE_HINTS, SHAPES } from './shapes.js'

const hasHint = hintFinder([...SECRET_NAME_HINTS, ...SHAPE_HINTS])

/** Replaces each secret in a text with `[masked]`, and keeps the rest as it is. */
export function maskText(text: string): string {
  return hasHint(text) ? maskThoroughly(text) : text
}

export function maskThoroughly(text: string): string {
  return maskAssignments(SHAPES.reduce((masked, { pattern, replace }) => masked.replace(pattern, replace), text))
}
