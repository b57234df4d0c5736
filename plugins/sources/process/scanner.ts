import type { Draft } from './draft.js'
import type { Finding } from './finding.js'
import { joinDraft, openDraft, type Start } from './opening.js'
import { readRecord } from './records.js'
import type { Rulebook } from './rulebook.js'
import { cutMiddle, detached } from './text/cut.js'
import { withoutPrefix } from './text/prefix.js'
import { fromRaw, toRaw } from './text/raw.js'
import { Recent } from './text/recent.js'

/** Patterns see no more of a line, which bounds the work of each. */
const MAX_MATCHED = 2000
/** An error ends when other programs have written this many lines since its own program's last. */
const MAX_FOREIGN_LINES = 200
const MAX_WRITERS = 256

/** An error in the making, of one of the programs that share a stream. */
interface Open {
  draft: Draft
  /** Where its last accepted line ends: in this stream, and in the whole output. */
  end: number
  outputEnd: number
  /** The numbers of its first line and of its program's latest, among the lines that were looked at. */
  firstLine: number
  latestLine: number
}

/** `outputEnd` is where the error's last line ends in the whole output. */
export type Found = (finding: Finding, outputEnd: number) => void

/** Finds the errors in one stream of plain lines. While none is open, it leaps from trigger to trigger. */
export class Scanner {
  #rulebook: Rulebook
  #found: Found
  #readsRecords: boolean
  #recent = new Recent()
  #open = new Map<string, Open>()
  /** Where each writer's last error ended, so that no line is read into two. */
  #takenUntil = new Map<string, number>()
  #lineNumber = 0
  #line = { start: 0, end: 0, outputEnd: 0 }

  constructor(rulebook: Rulebook, found: Found, readsRecords = true) {
    this.#rulebook = rulebook
    this.#found = found
    this.#readsRecords = readsRecords
  }

  /** `block` is whole raw lines, and begins at `outputStart` in the whole output. */
  scan(block: string, outputStart: number): void {
    this.#recent.add(block)
    const triggered = this.#rulebook.triggers.linesIn(block)
    for (let start = 0, next = 0; start < block.length;) {
      if (this.#open.size === 0) start = triggered[next] ?? block.length
      if (start === block.length) return
      const hasTrigger = start === triggered[next]
      if (hasTrigger) next++
      const end = block.indexOf('\n', start) + 1
      this.#line.start = this.#recent.blockStart + start
      this.#line.end = this.#recent.blockStart + end
      this.#line.outputEnd = outputStart + end
      this.#read(fromRaw(block.slice(start, end - 1)), hasTrigger)
      start = end
    }
  }

  /** Ends the errors that could be whole as they are. */
  settle(): void {
    for (const [writer, { draft }] of this.#open) if (!draft.phase?.unfinished) this.#close(writer)
  }

  end(): void {
    for (const writer of this.#open.keys()) this.#close(writer)
  }

  #read(printed: string, triggered: boolean): void {
    const { writer, text } = withoutPrefix(printed)
    const line = cutMiddle(text, MAX_MATCHED)
    this.#lineNumber++
    if (this.#open.size > (this.#open.has(writer) ? 1 : 0)) this.#reviewOthers(writer)

    // What looks like a writer's name may be part of an error's text, as in "[vite:esbuild] Transform failed".
    if (writer.startsWith('[') && this.#open.has('')) {
      const whole = cutMiddle(printed.slice(printed.indexOf('[')).trimEnd(), MAX_MATCHED)
      if (this.#continue('', whole)) return
      this.#hold('', whole)
    }
    if (this.#continue(writer, line)) return

    const start = triggered ? this.#rulebook.match(line) : undefined
    if (start) this.#begin(writer, start, text)
    else this.#hold(writer, line)
  }

  #hold(writer: string, line: string): void {
    const open = this.#open.get(writer)
    if (open?.draft.hold(line)) open.latestLine = this.#lineNumber
    else this.#close(writer)
  }

  #reviewOthers(writer: string): void {
    for (const [other, open] of this.#open) {
      if (other === writer) continue
      if (this.#lineNumber - open.latestLine > MAX_FOREIGN_LINES) this.#close(other)
      else if (writer === '' && other.startsWith('[') && open.firstLine === this.#lineNumber - 1) {
        // It was a logger's tag, as in "[db] Error: …", which stands before the first line only.
        this.#close(writer)
        this.#open.delete(other)
        this.#open.set(writer, open)
      }
    }
  }

  #continue(writer: string, line: string): boolean {
    const open = this.#open.get(writer)
    if (!open?.draft.accept(line)) return false
    open.end = this.#line.end
    open.outputEnd = this.#line.outputEnd
    open.latestLine = this.#lineNumber
    if (!open.draft.phase) this.#close(writer)
    return true
  }

  #begin(writer: string, start: Start, wholeLine: string): void {
    const { end, outputEnd } = this.#line
    const earlier = this.#open.get(writer)
    const joined = earlier && joinDraft(earlier.draft, start)
    if (!joined) this.#close(writer)

    if (start.rule.record) {
      const finding = this.#readsRecords && readRecord(start.rule.record, wholeLine, (text) => this.#firstIn(text))
      if (finding) this.#found(finding, outputEnd)
      return
    }
    const draft = joined ?? openDraft(start, (count) => this.#linesAbove(writer, count))
    const number = this.#lineNumber
    this.#open.set(detached(writer), { draft, end, outputEnd, firstLine: number, latestLine: number })
    if (!draft.phase) this.#close(writer)
  }

  #close(writer: string): void {
    const open = this.#open.get(writer)
    if (!open) return
    this.#open.delete(writer)
    if (this.#takenUntil.size >= MAX_WRITERS) this.#takenUntil.clear()
    this.#takenUntil.set(detached(writer), open.end)
    const finding = open.draft.finish()
    if (finding) this.#found(finding, open.outputEnd)
  }

  #linesAbove(writer: string, count: number): string[] {
    const lines: string[] = []
    let foreign = 0
    for (const printed of this.#recent.linesBefore(this.#line.start, this.#takenUntil.get(writer))) {
      const line = withoutPrefix(fromRaw(printed))
      const mayBeTag = writer === '' && line.writer.startsWith('[')
      if (line.writer === writer || mayBeTag) lines.push(cutMiddle(line.text, MAX_MATCHED))
      else foreign++
      if (lines.length === count || foreign === MAX_FOREIGN_LINES) break
    }
    return lines.reverse()
  }

  #firstIn(text: string): Finding | undefined {
    let first: Finding | undefined
    const scanner = new Scanner(this.#rulebook, (finding) => (first ??= finding), false)
    scanner.scan(toRaw(`${text}\n`), 0)
    scanner.end()
    return first
  }
}
