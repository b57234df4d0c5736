import type { Start } from './opening.js'
import type { Rule } from './rules/rule.js'

/** Rules, with one search for all of their triggers. */
export class Rulebook {
  #rules: Rule[]
  #anyTrigger: RegExp

  constructor(rules: Rule[]) {
    this.#rules = rules
    const triggers = [...new Set(rules.flatMap((rule) => rule.triggers))]
    const needed = triggers.filter((each) => !triggers.some((other) => other !== each && each.includes(other)))
    this.#anyTrigger = new RegExp(needed.map((each) => each.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'), 'g')
  }

  /** A position in the first line at or after `from` that has a trigger, or the text's length if none has. */
  nextTrigger(text: string, from: number): number {
    this.#anyTrigger.lastIndex = from
    return this.#anyTrigger.exec(text)?.index ?? text.length
  }

  match(line: string): Start | undefined {
    for (const rule of this.#rules) {
      const match = hasAny(line, rule.triggers) && rule.start.exec(line)
      if (match) return { rule, line, groups: match.groups ?? {} }
    }
    return undefined
  }
}

function hasAny(line: string, triggers: string[]): boolean {
  for (const trigger of triggers) if (line.includes(trigger)) return true
  return false
}
