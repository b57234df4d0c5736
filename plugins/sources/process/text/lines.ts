import { ContainerLines } from './containers.js'
import { cutMiddle } from './cut.js'
import { withoutEscapes } from './escapes.js'
import { fromRaw, rawReader } from './raw.js'

/** Long enough for a JSON record with a deep stack in it. */
const MAX_LINE = 256 * 1024
/** The most that `push` may be given. It is under `MAX_LINE`, so only a line that spans calls can be too long. */
export const MAX_CHUNK = 32 * 1024

const BOM = '\xef\xbb\xbf'
// `> `, `Password: `, `Epoch 1:  60%|██`, `⠋ building`
const PROMPT_OR_PROGRESS = /^(?:\S*[>$#?❯]|[A-Z][a-z]+:|\?.*) $|\d%|[⠀-⣿]/

/** Turns a stream's bytes into blocks of whole raw lines, each ended by LF and free of escape sequences. */
export class Lines {
  #read = rawReader()
  #containers = new ContainerLines(MAX_LINE)
  #halfLine = ''
  /** The CRs that the text so far ends with. The next chunk decides how many line ends they are. */
  #returns = ''

  push(bytes: Uint8Array): string {
    const text = this.#withLineFeeds(this.#read(bytes))
    const firstEnd = text.indexOf('\n')
    if (firstEnd < 0) {
      this.#halfLine += text
      // Cutting only at twice the limit keeps the copying linear.
      if (this.#halfLine.length > 2 * MAX_LINE) this.#halfLine = cutMiddle(this.#halfLine, MAX_LINE)
      return ''
    }
    const afterLast = text.lastIndexOf('\n') + 1
    const firstLine = cutMiddle(this.#halfLine + text.slice(0, firstEnd), MAX_LINE)
    this.#halfLine = text.slice(afterLast)
    return this.#plain(firstLine + text.slice(firstEnd, afterLast))
  }

  /** What is left when the stream ends. */
  flush(): string {
    const last = this.#halfLine && this.#plain(`${cutMiddle(this.#halfLine, MAX_LINE)}\n`)
    this.#halfLine = ''
    return last + withoutEscapes(this.#containers.flush())
  }

  /** Whether the rest of a line is still to come. A prompt or a progress bar may stay as it is for good. */
  get inMidLine(): boolean {
    const text = fromRaw(withoutEscapes(this.#halfLine.slice(-200)))
    return this.#containers.hasPartial || (text !== '' && !PROMPT_OR_PROGRESS.test(text))
  }

  #plain(lines: string): string {
    return withoutEscapes(this.#containers.unwrap(lines.replaceAll(BOM, '')))
  }

  #withLineFeeds(chunk: string): string {
    if (!this.#returns && !chunk.includes('\r')) return chunk
    const text = this.#returns + chunk
    const alreadyGiven = this.#returns ? 1 : 0
    // A terminal turns CRLF into CR CR LF.
    this.#returns = text.endsWith('\r\r') ? '\r\r' : text.endsWith('\r') ? '\r' : ''
    const decided = text.slice(0, text.length - this.#returns.length).replace(/\r(?:\r?\n)?/g, '\n')
    return (this.#returns ? `${decided}\n` : decided).slice(alreadyGiven)
  }
}
