/** Up to this many items, every subset is tried. */
const EXHAUSTIVE = 5
const MAX_SINGLES = 8
const MAX_TRIES = 60

/**
 * Subsets that work, smallest first. Among few items that is exact. Among many, it tries the first few alone, and then
 * shrinks the whole set until no single item can go.
 */
export async function* workingSubsets<Item>(
  items: Item[],
  works: (subset: Item[]) => Promise<boolean>,
): AsyncGenerator<Item[]> {
  const small = items.length <= EXHAUSTIVE ? allSubsets(items) : items.slice(0, MAX_SINGLES).map((item) => [item])
  for (const subset of small) if (await works(subset)) yield subset
  if (items.length <= EXHAUSTIVE || !(await works(items))) return

  let needed = items
  let tries = 0
  for (let size = Math.ceil(items.length / 2); ; size = Math.ceil(size / 2)) {
    // From the end, where the least likely items are.
    for (let end = needed.length; end > 0; end -= size) {
      const rest = [...needed.slice(0, Math.max(0, end - size)), ...needed.slice(end)]
      // A set that could not be shrunk to the end may hold anything, so it is not offered.
      if (++tries > MAX_TRIES) return
      if (rest.length > 0 && (await works(rest))) needed = rest
    }
    if (size === 1) break
  }
  if (!small.some(([item]) => needed.length === 1 && needed[0] === item)) yield needed
}

function allSubsets<Item>(items: Item[]): Item[][] {
  const subsets = items.reduce<Item[][]>((found, item) => [...found, ...found.map((subset) => [...subset, item])], [[]])
  return subsets.slice(1).sort((a, b) => a.length - b.length)
}
