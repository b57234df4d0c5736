import { defineStep } from 'darn/plugin'
import { z } from 'zod'

/** A fake of a step that thinks: it says and offers what its options tell it to. */
export default defineStep({
  name: 'scripted',
  options: z.any(),
  create: ({ confidence = 'high', reproduction, patches = [] }) => ({
    investigate: async ({ notes }) => ({
      kind: 'found',
      analysis: { cause: `Notes: ${notes.join(', ')}.`, confidence },
    }),
    fix: {
      async *reproductions() {
        yield reproduction
        return 'That was all.'
      },
      async *patches({ progress, earlierFailures }) {
        await progress(`Earlier: ${earlierFailures.join(' ')}`)
        for (const patch of patches) {
          const refusal = yield { title: 'Fix it', summary: 'As scripted.', confidence: 'high', ...patch }
          await progress(`Heard back: ${refusal.name}`)
        }
        return 'That was all.'
      },
    },
  }),
})
