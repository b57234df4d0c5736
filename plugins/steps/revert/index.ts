import { defineStep } from 'darn/plugin'
import { investigate } from './investigate.js'
import { smallestReverts } from './smallest-revert.js'

/** Fixes regressions with no model: replay the failing request, bisect, and undo the least that has to be undone. */
export default defineStep({
  name: 'revert',
  create: () => ({
    investigate,
    fix: {
      async *reproductions({ analysis: { culprit, reproduction } }) {
        if (!culprit || !reproduction) return 'The investigation found no commit to revert.'
        yield reproduction
        return 'The investigation had one reproduction.'
      },
      patches: smallestReverts,
    },
  }),
})
