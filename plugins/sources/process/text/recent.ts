const KEPT = 8192

/** The end of a text that keeps growing. Positions count from the very beginning. */
export class Recent {
  #before = ''
  #block = ''
  /** The position of the latest block. */
  blockStart = 0

  add(block: string): void {
    this.#before = this.#block.length >= KEPT ? this.#block : this.#before + this.#block
    if (this.#before.length > 2 * KEPT) this.#before = this.#before.slice(-KEPT)
    this.blockStart += this.#block.length
    this.#block = block
  }

  get end(): number {
    return this.blockStart + this.#block.length
  }

  /** The last lines between two line starts, the nearest first. `to` must be in the latest block. */
  *linesBefore(to: number, from = 0): Generator<string> {
    const start = Math.max(from, to - KEPT) - this.blockStart
    const text =
      (start < 0 ? this.#before.slice(start) : '') + this.#block.slice(Math.max(start, 0), to - this.blockStart)
    for (let end = text.length - 1; end >= 0;) {
      const previousEnd = end === 0 ? -1 : text.lastIndexOf('\n', end - 1)
      yield text.slice(previousEnd + 1, end)
      end = previousEnd
    }
  }
}
