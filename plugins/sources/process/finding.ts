import type { Level } from './rules/rule.js'

/** A whole error. */
export interface Finding {
  level: Level
  type: string
  message: string
  stack: string
  location?: string
}

export const MAX_MESSAGE = 2000

export const defaultType = (level: Level): string => (level === 'error' ? 'Error' : 'Warning')

const LIBRARY =
  /(?:^|[\\/])(?:node_modules|vendor|(?:site|dist)-packages|gems|\.cargo|\.rustup|libsanitizer|compiler-rt|sysdeps|csu)[\\/]|^\/rustc\/|^library\/(?:std|core|alloc)\/|^\/usr\/(?:local\/)?(?:include|lib)\/|\/lib\/python[\d.]+\/|^(?:node$|sys$|<)/

/** `file:line:column`, unless the file is a library's or a runtime's. */
export function ownLocation({ file, line, column }: Record<string, string | undefined>): string | undefined {
  if (!file || LIBRARY.test(file)) return undefined
  return [file.replace(/^\.\//, ''), line, column].filter(Boolean).join(':')
}
