/** Capitalised or lower-case, three letters or more. */
const WORD = /[A-Z][a-z]{2,}|[a-z]{3,}/g
const VOWEL = /[aeiouy]/i
const MAX_SHARE_OF_WORDS = 0.6

/** Whether a generator made this mix of cases (`NffrFeUfNVqHib`) rather than a person (`findOrderById`). */
export function looksRandom(text: string): boolean {
  if (!/[a-z]/.test(text) || !/[A-Z]/.test(text)) return false
  const words = (text.match(WORD) ?? []).filter((word) => VOWEL.test(word))
  return words.join('').length <= text.length * MAX_SHARE_OF_WORDS
}
