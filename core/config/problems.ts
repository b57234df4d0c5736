import type { StandardSchemaV1 } from '@standard-schema/spec'
import { z } from 'zod'

export interface Problem {
  path: readonly PropertyKey[]
  message: string
}

/** One problem for each issue of a schema, and for each unknown key, so that each can point at its own line. */
export function problemsOf(issues: readonly StandardSchemaV1.Issue[], under: readonly PropertyKey[] = []): Problem[] {
  return issues.flatMap((issue) => {
    const path = [...under, ...(issue.path ?? []).map((step) => (typeof step === 'object' ? step.key : step))]
    const { keys, issues: ofKey } = issue as { keys?: string[]; issues?: StandardSchemaV1.Issue[] }
    if (keys) return keys.map((key) => ({ path: [...path, key], message: issue.message }))
    return [{ path, message: (ofKey?.[0] ?? issue).message.replace(/^Invalid (?:input|option): /, '') }]
  })
}

export function describeProblem({ path, message }: Problem): string {
  return path.length > 0 ? `${z.core.toDotPath([...path])}: ${message}` : message
}

// zod's own message for an unknown key does not say which keys there are. This covers plugins' schemas too.
z.config({
  customError: ({ code, inst }) =>
    code === 'unrecognized_keys' && inst instanceof z.ZodObject
      ? `unknown key; expected one of ${Object.keys(inst.shape).join(', ')}`
      : undefined,
})
