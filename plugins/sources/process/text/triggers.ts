/** A word of four characters has three in a row at an even offset, so the search can skip every other one. */
const MIN_LENGTH = 4

const hashAt = (bytes: DataView, at: number): number => Math.imul(bytes.getInt32(at, true) << 8, 0x9e3779b1) >>> 16

/**
 * Searches raw text for many words at once, by a hash of three characters. With forty words it is several times as fast as one
 * regular expression, which tries each of them at every position.
 */
export class TriggerSearch {
  #byHash = new Map<number, { trigger: string; offset: number }[]>()
  #known = new Uint8Array(0x10000)
  #buffer = Buffer.alloc(0)
  #everyLine: boolean

  constructor(triggers: string[]) {
    this.#everyLine = triggers.some(({ length }) => length < MIN_LENGTH)
    for (const trigger of this.#everyLine ? [] : new Set(triggers)) {
      const bytes = this.#bytesOf(trigger)
      for (const offset of [0, 1]) {
        const hash = hashAt(bytes, offset)
        this.#known[hash] = 1
        this.#byHash.set(hash, [...(this.#byHash.get(hash) ?? []), { trigger, offset }])
      }
    }
  }

  /** Where the lines that may have a trigger start. `block` is whole lines. */
  linesIn(block: string): number[] {
    const starts: number[] = []
    if (this.#everyLine) {
      for (let start = 0; start < block.length; start = block.indexOf('\n', start) + 1) starts.push(start)
      return starts
    }
    const bytes = this.#bytesOf(block)
    for (let at = 0; (at = nextKnown(bytes, at, block.length, this.#known)) >= 0;) {
      if (this.#hasTrigger(block, at, hashAt(bytes, at))) {
        starts.push(block.lastIndexOf('\n', at) + 1)
        at = block.indexOf('\n', at) + 1
      } else at += 2
    }
    return starts
  }

  #hasTrigger(block: string, at: number, hash: number): boolean {
    for (const { trigger, offset } of this.#byHash.get(hash) ?? []) {
      if (block.startsWith(trigger, at - offset)) return true
    }
    return false
  }

  /** Bytes are read much faster than a string. */
  #bytesOf(text: string): DataView {
    if (this.#buffer.length < text.length + MIN_LENGTH) this.#buffer = Buffer.alloc(2 * text.length + MIN_LENGTH)
    this.#buffer.write(text, 'latin1')
    return new DataView(this.#buffer.buffer, this.#buffer.byteOffset)
  }
}

function nextKnown(bytes: DataView, from: number, end: number, known: Uint8Array): number {
  for (let at = from; at < end; at += 2) if (known[hashAt(bytes, at)] !== 0) return at
  return -1
}
