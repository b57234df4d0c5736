import type { Start } from './opening.js'
import type { Rule } from './rules/rule.js'
import { toRaw } from './text/raw.js'
import { TriggerSearch } from './text/triggers.js'

/** Rules, with one search for all of their triggers. */
export class Rulebook {
  #rules: Rule[]
  readonly triggers: TriggerSearch

  constructor(rules: Rule[]) {
    this.#rules = rules
    this.triggers = new TriggerSearch(rules.flatMap((rule) => rule.triggers).map(toRaw))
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
