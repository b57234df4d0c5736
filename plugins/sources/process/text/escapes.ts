// Colours and cursor movements, window titles and links, character sets.
const ESCAPE = /\x1b(?:\[[0-?]{0,64}[ -/]?[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|[()][0-B]|[=>78cM])/y
// A spinner goes back to the first column with this, as others do with CR.
const TO_FIRST_COLUMN = '\x1b[1G'

/** For raw text. Leaps from one escape to the next, which is faster than a global pattern where they are few. */
export function withoutEscapes(text: string): string {
  let visible = ''
  let from = 0
  for (let at = text.indexOf('\x1b'); at >= 0; at = text.indexOf('\x1b', Math.max(from, at + 1))) {
    ESCAPE.lastIndex = at
    if (!ESCAPE.test(text)) continue
    visible += text.startsWith(TO_FIRST_COLUMN, at) ? `${text.slice(from, at)}\n` : text.slice(from, at)
    from = ESCAPE.lastIndex
  }
  return visible + text.slice(from)
}
