import { defineStep, type Fault, type TriageVerdict } from 'darn/plugin'
import { judgeFrames } from './frames.js'
import { judgeInfrastructure } from './infrastructure.js'
import { judgeTestError } from './test-error.js'

/** Triage with no model. Calling a real bug unfixable costs more than a wasted job, so each rule asks for a clear sign. */
export default defineStep({
  name: 'rules',
  create: () => ({ triage: ({ fault }) => triage(fault) }),
})

function triage(fault: Fault): TriageVerdict | undefined {
  const byFrames = judgeFrames(fault)
  // What goes wrong in someone else's script is theirs, whatever it says.
  if (byFrames?.reason === 'unfixable_third_party' && byFrames.confidence === 'high') return byFrames
  return judgeTestError(fault) ?? judgeInfrastructure(fault) ?? byFrames
}
