/** Keeps both ends of a text that is too long. */
export function cutMiddle(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit / 2)}...${text.slice(3 - limit / 2)}`
}

/** A slice keeps the whole string that it came from alive. Joining it to another makes V8 copy it. */
export const detached = (text: string): string => ` ${text}`.slice(1)

/** Characters at each end of a long error. Together they stay under what core keeps of a string. */
const END_LENGTH = 14_000

/** Lines without number in bounded memory: the first ones and the last ones. */
export class BothEnds {
  #head: string[] = []
  #tail: string[] = []
  #headLength = 0
  #tailLength = 0
  #dropped = 0

  push(line: string): void {
    if (this.#headLength < END_LENGTH) {
      this.#head.push(detached(line))
      this.#headLength += line.length + 1
      return
    }
    this.#tail.push(detached(line))
    this.#tailLength += line.length + 1
    while (this.#tailLength > END_LENGTH) {
      this.#tailLength -= (this.#tail.shift() ?? '').length + 1
      this.#dropped++
    }
  }

  lines(): string[] {
    return this.#head.concat(this.#dropped > 0 ? [`... ${this.#dropped} lines left out ...`] : [], this.#tail)
  }
}
