import type { Frame } from '../../contract/index.js'

/** A frame as printed, before anyone has asked whose code it is. */
export type RawFrame = Omit<Frame, 'owner'>

/** An error found in text. */
export interface PrintedError {
  type: string
  message: string
  /** Nearest the throw first. */
  frames: RawFrame[]
  /** It was printed as the cause, or a member, of another error. */
  isCause?: boolean
}

/** Finds every error that one runtime's format accounts for. Of a chain of causes, the outermost comes first. */
export type Dialect = (lines: string[]) => PrintedError[]
