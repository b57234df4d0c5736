import { maskAssignments } from './assignments.js'
import { SECRET_NAME_ENDING } from './names.js'
import { SHAPES } from './shapes.js'

/** Nearly all strings hold no secret, and this one test is all that they cost. */
const ANY_HINT = new RegExp([SECRET_NAME_ENDING, ...new Set(SHAPES.map(({ hint }) => hint))].join('|'), 'i')

/** Replaces each secret in a text with `[masked]`, and keeps the rest as it is. */
export function maskText(text: string): string {
  if (!ANY_HINT.test(text)) return text
  return maskAssignments(SHAPES.reduce((masked, { pattern, replace }) => masked.replace(pattern, replace), text))
}
