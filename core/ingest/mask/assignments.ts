// Secrets known by the name in front of them, in query strings, headers, logfmt, JSON, YAML and languages' own dumps.
import { MASKED, SECRET_NAME_ENDING } from './names.js'

// password=…   "password": …   \"password\":…   :password => …   user[password]=…   token%3D…
const ASSIGNMENT = new RegExp(
  `(${SECRET_NAME_ENDING})(\\\\{0,7}["']|%22)?(?:\\]|%5D)?( {0,4}(?:=>|=(?!=)|:(?!:)|%(?:25)?3[AD])[ \\t]{0,4})`,
  'gi',
)

// A lookahead inside a loop runs at every character, so each has a bound.
const OPENING_QUOTE = /[bu]?(\\{0,7}["'`]|%22)/y
const REST_OF_HEADER = /(?:="[^"\r\n]{1,500}"|(?!\\{1,8}[rn"]|["'](?:$|[\s,;})\]]))[^\r\n])*/y
const QUERY_VALUE = /[^\s&#"'<>\\]*/y
const ENCODED_VALUE = /(?:(?!%(?:25)?26)[^\s&"'<>\\])*/y
const JSON_SCALAR = /(?:\[masked\]|[^\s,}\]])*/y
const WORD = /(?:\[masked\]|(?!\\{1,8}[rn"]|["',;)}\]]{1,16}(?:$|\s)|",|&[\w.%[\]-]{1,40}=)\S)*/y

const NOT_A_SECRET = /^(?:|null|none|nil|undefined|true|false)$/i
const SOURCE_CODE = /^(?:[A-Za-z_][\w.]*[([]|await$|new$|(?:self|this)\.)/
const STARTS_A_SENTENCE = /[A-Za-z][a-z']{0,11} [a-z]+\b(?![=:])/y
const AUTH_SCHEME = /(?:Basic|Bearer|Token|ApiKey|Negotiate|NTLM) +/iy
const AUTH_WITH_PARAMETERS = /(?:Digest|OAuth|AWS4-\S{1,40}) /iy
// http://auth:8080/, bin/rotate-token:12:3
const PORT_OR_LINE = /\d{1,5}(?:[/:)]|$|\s)/y
const COOKIE_PAIR = /[^\s=]{1,200}=/y

interface Span {
  start: number
  end: number
  /** The quote to put around the placeholder, so that JSON stays JSON. */
  quote?: string
}

export function maskAssignments(text: string): string {
  let masked = ''
  let copied = 0
  ASSIGNMENT.lastIndex = 0
  for (let match; (match = ASSIGNMENT.exec(text));) {
    const { start, end, quote = '' } = secretSpan(text, match) ?? {}
    if (start === undefined || end === undefined || end === start) continue
    masked += text.slice(copied, start) + quote + MASKED + quote
    copied = ASSIGNMENT.lastIndex = end
  }
  return masked + text.slice(copied)
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index
  return pattern.exec(text)
}

function spanOf(pattern: RegExp, text: string, start: number): Span {
  return { start, end: start + (matchAt(pattern, text, start)?.[0].length ?? 0) }
}

function secretSpan(text: string, match: RegExpExecArray): Span | undefined {
  const [whole, name = '', nameQuote, separator = ''] = match
  const start = match.index + whole.length
  const isProse = !nameQuote && separator.startsWith(': ')

  const opening = matchAt(OPENING_QUOTE, text, start)
  if (opening?.[1]) {
    const span = quotedSpan(text, start + opening[0].length, opening[1])
    return isProse && isOrdinaryWord(name, text.slice(span.start, span.end)) ? undefined : span
  }
  if (!nameQuote && separator === ':' && matchAt(PORT_OR_LINE, text, start)) return undefined
  if (/[[{]/.test(text[start] ?? '') && !text.startsWith(MASKED, start) && !(isProse && /token/i.test(name))) {
    return { start, end: closingBracket(text, start), quote: nameQuote }
  }

  if (/^cookie/i.test(name) && matchAt(COOKIE_PAIR, text, start)) return spanOf(REST_OF_HEADER, text, start)
  if (matchAt(AUTH_WITH_PARAMETERS, text, start)) return spanOf(REST_OF_HEADER, text, start)
  const scheme = matchAt(AUTH_SCHEME, text, start)
  if (scheme && /^auth/i.test(name)) return spanOf(WORD, text, start + scheme[0].length)
  if (separator.includes('%')) return spanOf(ENCODED_VALUE, text, start)
  if (/[?&][\w.[\]%-]*$/.test(text.slice(Math.max(0, match.index - 40), match.index))) {
    return spanOf(QUERY_VALUE, text, start)
  }

  // Decide on a short look ahead: scanning a long value only to keep it would make the work quadratic.
  const ahead = text.slice(start, start + 64)
  const pattern = nameQuote ? JSON_SCALAR : WORD
  const value = ahead.slice(0, spanOf(pattern, ahead, 0).end)
  if (NOT_A_SECRET.test(value) || (separator === ' = ' && SOURCE_CODE.test(value))) return undefined
  if (isProse && (isOrdinaryWord(name, value) || matchAt(STARTS_A_SENTENCE, ahead, 0))) return undefined
  return { ...spanOf(pattern, text, start), quote: nameQuote }
}

/** `Unexpected token: '<'` and `invalid signature: expired` are messages. A password can be any word. */
function isOrdinaryWord(name: string, value: string): boolean {
  return !/^(?:pass|pwd|secret|cv[vc]|otp|ssn)/i.test(name) && value.length < 16 && !/\d.{5}|.{5}\d/.test(value)
}

/** Up to the closing quote, or to the end of the line if the text was cut before it. */
function quotedSpan(text: string, start: number, quote: string): Span {
  // Inside JSON that is itself in a string, `\"` closes the value and `\\\"` is a quote within it.
  const escapes = quote.lastIndexOf('\\') + 1
  const mark = quote.slice(escapes)
  let backslashes = 0
  let end = start
  for (; end < text.length && text[end] !== '\n'; end++) {
    if (text.startsWith(mark, end) && backslashes % (2 * escapes + 2) === escapes) return { start, end: end - escapes }
    backslashes = text[end] === '\\' ? backslashes + 1 : 0
  }
  return { start, end }
}

function closingBracket(text: string, start: number): number {
  let depth = 0
  for (let index = start; index < text.length; index++) {
    const character = text[index]
    if (character === '\n') return index
    if (character === '[' || character === '{') depth++
    if ((character === ']' || character === '}') && --depth === 0) return index + 1
  }
  return text.length
}
