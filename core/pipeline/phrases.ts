export interface Span {
  start: number
  end: number
}

/** A whole word, or any other single character. */
const TOKEN = /[\p{L}\d]{1,256}|[^]/gu

/** This much of a phrase counts as found even without the rest, so no more than this is ever read again. */
const LONG_ENOUGH = 64

/** Finds any of many phrases as whole words, in time that does not grow with their number. */
export function phraseFinder(phrases: string[]): (text: string) => Span[] {
  // A trie of tokens: its nodes are numbers, and an edge is a node and the token that follows.
  const edges = new Map<string, number>()
  const complete = new Set<number>()
  for (const phrase of phrases) {
    let node = 0
    for (const token of phrase.match(TOKEN) ?? []) {
      const edge = `${node} ${token}`
      node = edges.get(edge) ?? edges.size + 1
      edges.set(edge, node)
    }
    complete.add(node)
  }

  function longestAt(tokens: string[], first: number): { count: number; length: number } | undefined {
    let longest: ReturnType<typeof longestAt>
    let node: number | undefined = 0
    let length = 0
    for (let index = first; index < tokens.length; index++) {
      const token = tokens[index] as string
      node = edges.get(`${node} ${token}`)
      if (node === undefined) break
      length += token.length
      if (complete.has(node) || length >= LONG_ENOUGH) longest = { count: index - first + 1, length }
    }
    return longest
  }

  return (text) => {
    const tokens: string[] = text.match(TOKEN) ?? []
    const spans: Span[] = []
    for (let index = 0, start = 0; index < tokens.length;) {
      const found = longestAt(tokens, index)
      if (found) spans.push({ start, end: start + found.length })
      start += found?.length ?? (tokens[index] as string).length
      index += found?.count ?? 1
    }
    return spans
  }
}
