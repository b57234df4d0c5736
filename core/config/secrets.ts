import { resolve } from 'node:path'
import { messageOf } from '../user-error.js'
import { readUserText } from '../user-file.js'
import type { Problem } from './problems.js'

interface Scope {
  env: NodeJS.ProcessEnv
  directory: string
  problems: Problem[]
}

/** Replaces each `{env: NAME}` and `{file: PATH}` with the text that it points to. */
export async function resolveSecrets(value: unknown, scope: Scope, path: PropertyKey[] = []): Promise<unknown> {
  if (Array.isArray(value))
    return Promise.all(value.map((each, index) => resolveSecrets(each, scope, [...path, index])))
  if (typeof value !== 'object' || value === null) return value

  const entries = Object.entries(value)
  const [kind, target] = entries[0] ?? []
  if (entries.length === 1 && (kind === 'env' || kind === 'file') && typeof target === 'string' && path.length > 0) {
    return readSecret(kind, target, scope).catch((error) => scope.problems.push({ path, message: messageOf(error) }))
  }
  const resolved = entries.map(async ([key, each]) => [key, await resolveSecrets(each, scope, [...path, key])])
  return Object.fromEntries(await Promise.all(resolved))
}

async function readSecret(kind: 'env' | 'file', target: string, { env, directory }: Scope): Promise<string> {
  if (kind === 'file') return (await readUserText(resolve(directory, target), 'the secret')).trim()
  const secret = env[target]
  if (!secret) throw new Error(`expected the environment variable ${target} to be set`)
  return secret
}
