/** Fewer digits than this in a row, spaces and dashes aside, are no card number. */
const CARD_DIGITS = 14

/** Six bits for each character, the same for both cases. Two characters may share a code: that only costs a closer look. */
const CODES = Uint8Array.from({ length: 128 }, (_, code) =>
  code >= 96 ? code - 64 : code >= 64 ? code - 32 : code & 31,
)

/**
 * A test for whether a text has one of these three-character hints, an `@`, or enough digits for a card. Nearly all
 * strings hold no secret, so this is all that masking costs them: one table lookup a character, several times cheaper
 * than a regular expression with as many alternatives.
 */
export function hintFinder(hints: string[]): (text: string) => boolean {
  const next = (window: number, code: number): number => ((window << 6) | (CODES[code & 127] as number)) & 0x3ffff
  const table = new Uint8Array(1 << 18)
  for (const hint of hints) table[Array.from(hint, (each) => each.charCodeAt(0)).reduce(next, 0)] = 1

  return (text) => {
    let window = 0
    let digits = 0
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index)
      window = next(window, code)
      if (table[window] === 1 || code === 0x40) return true
      if (code >= 0x30 && code <= 0x39) {
        if (++digits === CARD_DIGITS) return true
      } else if (code !== 0x20 && code !== 0x2d) digits = 0
    }
    return false
  }
}
