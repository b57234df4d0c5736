import { defineStep } from 'darn/plugin'
import revert from '../../../plugins/steps/revert/index.js'
import { passPoint } from './trap.js'

/** The real `revert` step, with traps on the way. */
export default defineStep({
  name: 'trapped',
  create(options, context) {
    const { investigate, fix } = revert.create(options, context)
    return {
      triage: () => passPoint('triage'),
      async investigate(stepContext) {
        const result = await investigate(stepContext)
        passPoint('investigate')
        return result
      },
      fix: {
        reproductions: (...args) => (passPoint('reproduce'), fix.reproductions(...args)),
        patches: (...args) => (passPoint('patch'), fix.patches(...args)),
      },
    }
  },
})
