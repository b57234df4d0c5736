// Where a value that starts at a known place ends.

export interface Span {
  start: number
  end: number
  /** The quote to put around the placeholder, so that JSON stays JSON. */
  quote?: string
}

const INDENT = /[ \t]*/y
const CLOSING_LINE = /\n[ \t]*[)\]}]/y
const REST_OF_LINE = /[^\n]*/y

export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index
  return pattern.exec(text)
}

export function spanOf(pattern: RegExp, text: string, start: number): Span {
  return { start, end: start + (matchAt(pattern, text, start)?.[0].length ?? 0) }
}

/** Up to the closing quote, or to the end of the line if the text was cut before it. */
export function quotedSpan(text: string, start: number, quote: string): Span {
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

/** The end of the line at `index`, or of the lines after it that are indented deeper. */
export function endOfBlock(text: string, index: number): number {
  const indentAt = (lineStart: number): number => spanOf(INDENT, text, lineStart).end - lineStart
  const indent = indentAt(text.lastIndexOf('\n', index - 1) + 1)
  let end = spanOf(REST_OF_LINE, text, index).end
  while (end < text.length && indentAt(end + 1) > indent) end = spanOf(REST_OF_LINE, text, end + 1).end
  return end
}

/** Up to the matching bracket, or to the end of the block if the text was cut before it. */
export function closingBracket(text: string, start: number): number {
  const [opening, closing] = text[start] === '(' ? ['(', ')'] : ['[{', ']}']
  let depth = 0
  for (let index = start; index < text.length; index++) {
    const character = text[index] as string
    if (character === '\n') {
      // Only a bracket that ends its line opens a block.
      if (index > start + 2) return index
      const end = endOfBlock(text, index)
      return matchAt(CLOSING_LINE, text, end) ? CLOSING_LINE.lastIndex : end
    }
    if (opening.includes(character)) depth++
    if (closing.includes(character) && --depth === 0) return index + 1
  }
  return text.length
}
