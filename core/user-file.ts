import { readFile } from 'node:fs/promises'
import { messageOf, UserError } from './user-error.js'

/** Reads a file that the user named. `role` says what it is for, as in "the configuration". */
export async function readUserFile(path: string, role: string): Promise<Buffer> {
  try {
    return await readFile(path)
  } catch (error) {
    throw new UserError(`cannot read ${role}: ${messageOf(error)}`)
  }
}

export async function readUserText(path: string, role: string): Promise<string> {
  const bytes = await readUserFile(path, role)
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw new UserError(`${path}: ${role} is not UTF-8 text; save it as UTF-8`)
  }
}
