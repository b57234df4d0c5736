import type { StandardSchemaV1 } from '@standard-schema/spec'
import { defineSource } from 'darn/plugin'
import { outputReader } from './reader.js'
import { Rulebook } from './rulebook.js'
import { BUILT_IN_RULES } from './rules/index.js'
import type { Rule } from './rules/rule.js'

/** Loading zod takes longer than starting Node, so it waits until there are options to check. */
const options: StandardSchemaV1<unknown, { rules: Rule[] }> = {
  '~standard': {
    version: 1,
    vendor: 'darn',
    async validate(given) {
      if (Object.keys(given ?? {}).length === 0) return { value: { rules: [] } }
      const { optionsSchema } = await import('./options.js')
      return optionsSchema['~standard'].validate(given)
    },
  },
}

/** Errors in a program's output. */
export default defineSource({
  name: 'process',
  options,
  create({ rules = [] }) {
    const rulebook = new Rulebook([...rules, ...BUILT_IN_RULES])
    return { readOutput: (context) => outputReader(rulebook, context) }
  },
})
