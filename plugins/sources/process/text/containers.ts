import { cutMiddle, detached } from './cut.js'
import { fromRaw, toRaw } from './raw.js'

// 2025-03-01T12:00:00.000000000Z stderr P the first 16 kB of a long line
const CRI = /^\d\S+ (stdout|stderr) (F(?= |$)|P(?= )) ?/
// {"log":"listening\n","stream":"stdout","time":"2025-03-01T12:00:00.000000000Z"}
const DOCKER = '{"log":"'
// All output is searched for these. V8 skips ahead for each, but not for both in one pattern or for plain text.
const CRI_PARTIAL = /std(?:out|err) P /
const DOCKER_STREAM = /"stream":"std(?:out|err)"/

interface Piece {
  stream: string
  text: string
  whole: boolean
}

/** Turns the records of container runtimes into whole lines in CRI's format, so that triggers see the real text. */
export class ContainerLines {
  #partial = new Map<string, string>()
  #maxLine: number

  constructor(maxLine: number) {
    this.#maxLine = maxLine
  }

  get hasPartial(): boolean {
    return this.#partial.size > 0
  }

  /** Takes and gives whole raw lines. */
  unwrap(lines: string): string {
    if (!this.hasPartial && !CRI_PARTIAL.test(lines) && !DOCKER_STREAM.test(lines)) return lines
    return lines
      .slice(0, -1)
      .split('\n')
      .map((line) => {
        const piece = dockerPiece(line) ?? this.#criPiece(line)
        return piece ? this.#join(piece) : `${line}\n`
      })
      .join('')
  }

  flush(): string {
    return [...this.#partial.keys()].map((stream) => this.#join({ stream, text: '', whole: true })).join('')
  }

  /** A line that is whole by itself needs nothing done. */
  #criPiece(line: string): Piece | undefined {
    const [prefix, stream = '', tag] = CRI.exec(line) ?? []
    if (!prefix || (tag === 'F' && !this.#partial.has(stream))) return undefined
    return { stream, text: line.slice(prefix.length), whole: tag === 'F' }
  }

  #join({ stream, text, whole }: Piece): string {
    const before = this.#partial.get(stream) ?? ''
    // Cutting only at twice the limit keeps the copying linear.
    const joined =
      before.length > 2 * this.#maxLine
        ? cutMiddle(before, this.#maxLine) + text
        : before + (whole ? text : detached(text))
    if (!whole) {
      this.#partial.set(stream, joined)
      return ''
    }
    this.#partial.delete(stream)
    const prefix = `${stream} F `
    return `${prefix}${joined.replace(/\r\n?|\n/g, `\n${prefix}`)}\n`
  }
}

function dockerPiece(line: string): Piece | undefined {
  if (!line.startsWith(DOCKER) || !DOCKER_STREAM.test(line)) return undefined
  try {
    const { log, stream } = JSON.parse(fromRaw(line)) as { log: string; stream?: unknown }
    if (stream !== 'stdout' && stream !== 'stderr') return undefined
    const whole = log.endsWith('\n')
    return { stream, text: toRaw(log.replace(/\r?\n$/, '')), whole }
  } catch {
    // It only began like a record, so it is an ordinary line.
    return undefined
  }
}
