/**
 * How one kind of error is printed. Patterns see a line without colours and prefixes, and report through named groups:
 * `type`, `message`, `level`, `file`, `line` and `column`. A line that gives a type replaces what earlier lines gave,
 * and the first file outside a library is the location. An error with neither type nor message is not reported.
 */
export interface Rule {
  /** A line that has none of these is never tried, so each should be rare, and four characters or more. */
  triggers: string[]
  start: RegExp
  /** The type, unless a pattern gives one. */
  type?: string
  /** The level, unless a pattern gives one. The default is `error`. */
  level?: Level | 'ignore'
  /** The first line is the message, unless a pattern gives one. */
  lineIsMessage?: boolean
  /** The line is a whole record in this format. */
  record?: 'json' | 'logfmt'
  /** For a `start` in the middle of an error: the line above that it began with, the likeliest form first. */
  headings?: Heading[]
  /** What may stand directly above `start`, matched against the end of those lines together. */
  preamble?: RegExp
  /** It makes one error with a log line that introduces it. */
  joins?: boolean
  /** What may follow. Without phases, the error is one line. */
  phases?: Phases
}

export type Level = 'error' | 'warning'

export interface Heading {
  line: RegExp
  /** How many lines up it may be. Those in between belong to its message. */
  within: number
}

export type Phases = { first: Phase } & Record<string, Phase>

export interface Phase {
  /** The first that matches takes the line. */
  accepts: Continuation[]
  /** How many other lines may come before an accepted one. They are part of the error only if one does come. */
  gap?: number
  /** Such lines are the rest of the message. */
  gapIsMessage?: boolean
  /** A line that is never part of a gap. */
  stop?: RegExp
  /** More must follow, so silence does not end the error. */
  unfinished?: boolean
  /** The message, if the error ends here without one. */
  fallback?: string
  /** A stack may follow, and be the same error. */
  introduces?: boolean
}

export interface Continuation {
  line: RegExp
  /** The phase to go on in, or `end`. The default is to stay. */
  next?: string
  /** Not after a gap. */
  adjacent?: boolean
}

/** Builds a pattern from others, and from text that needs no doubled backslashes. */
export function pattern(text: TemplateStringsArray, ...parts: RegExp[]): RegExp {
  return new RegExp(String.raw(text, ...parts.map(({ source }) => `(?:${source})`)))
}

/** `src/cart.ts:18:22`, or without the column. */
export const POSITION = /(?:file:\/\/)?(?<file>(?:[A-Z]:)?[^\s:]+):(?<line>\d+)(?::(?<column>\d+))?/

export const INDENTED: Phases = { first: { accepts: [{ line: /^(?: {2}|\t)/ }] } }
