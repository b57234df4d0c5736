import { defaultType, MAX_MESSAGE, ownLocation, type Finding } from './finding.js'
import type { Level, Phase, Rule } from './rules/rule.js'
import { BothEnds, cutMiddle, detached } from './text/cut.js'

export type Groups = Record<string, string | undefined>

/** More blank lines than this end any error. */
const MAX_BLANK_LINES = 12

/** An error whose lines are still coming. */
export class Draft {
  readonly lines = new BothEnds()
  /** Lines since the last accepted one. */
  gap: string[] = []
  /** Undefined once nothing more can follow. */
  phase: Phase | undefined
  level: Level | undefined
  type: string | undefined
  message: string | undefined
  #location: string | undefined
  #gapTexts = 0
  readonly rule: Rule

  constructor(rule: Rule, lines: string[], groups: Groups) {
    this.rule = rule
    this.phase = rule.phases?.first
    for (const line of lines) this.lines.push(line)
    this.#read(groups)
    if (rule.lineIsMessage) this.message ??= detached(lines[0] ?? '')
  }

  /** Takes the line if the rule says that it continues the error. */
  accept(line: string): boolean {
    if (!this.phase || line === '') return false
    for (const { line: pattern, next, adjacent } of this.phase.accepts) {
      const match = adjacent && this.#gapTexts > 0 ? null : pattern.exec(line)
      if (!match) continue
      this.#closeGap()
      this.lines.push(line)
      if (match.groups) this.#read(match.groups)
      if (next) this.phase = this.rule.phases?.[next]
      return true
    }
    return false
  }

  /** Keeps a line that belongs to the error only if an accepted one follows. False if the error must end before it. */
  hold(line: string): boolean {
    if (!this.phase || this.phase.stop?.test(line)) return false
    if (line !== '') this.#gapTexts++
    this.gap.push(detached(line))
    return this.#gapTexts <= (this.phase.gap ?? 0) && this.gap.length - this.#gapTexts <= MAX_BLANK_LINES
  }

  finish(): Finding | undefined {
    const message = this.message ?? (this.type ? '' : this.phase?.fallback)
    if (message === undefined || this.rule.level === 'ignore') return undefined
    const level = this.level ?? this.rule.level ?? 'error'
    return {
      level,
      type: this.type ?? this.rule.type ?? defaultType(level),
      message: cutMiddle(message.trim(), MAX_MESSAGE),
      stack: this.lines.lines().join('\n'),
      location: this.#location,
    }
  }

  #closeGap(): void {
    if (this.gap.length === 0) return
    if (this.phase?.gapIsMessage && this.#gapTexts > 0) {
      this.message = cutMiddle([this.message ?? '', ...this.gap.map((line) => line.trim())].join('\n'), MAX_MESSAGE)
    }
    for (const line of this.gap) this.lines.push(line)
    this.gap = []
    this.#gapTexts = 0
  }

  #read(groups: Groups): void {
    const { type, message, level } = groups
    if (type) {
      this.type = detached(type)
      this.message = this.#location = undefined
    }
    if (message !== undefined) this.message = detached(message)
    if (level) this.level = /^(?:w|info|notice|debug)/i.test(level) ? 'warning' : 'error'
    const location = this.#location ? undefined : ownLocation(groups)
    if (location) this.#location = detached(location)
  }
}
