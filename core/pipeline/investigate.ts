import type { Analysis, Investigation } from '../contract/index.js'
import { cleanText } from '../ingest/sanitize.js'
import { NO_REPOSITORY, openCase, stopped, type Case, type Stopped } from './case.js'
import { RANK } from './routing.js'

export type Analyzed = { kind: 'analyzed'; analysis: Analysis }

/** Needs no repository, so it works for a project that has none. */
export async function triage({ setup, fault, notes, signal }: Case): Promise<Stopped | undefined> {
  for (const { instance } of setup.steps) {
    const verdict = await instance.triage?.({ fault: structuredClone(fault), notes, signal })
    if (verdict?.confidence === 'high') return stopped(verdict.reason, verdict.message)
  }
  return undefined
}

/** Asks each step for the root cause until one is sure. */
export async function investigate(theCase: Case): Promise<Analyzed | Stopped> {
  const { forge, steps } = theCase.setup
  if (!forge) return NO_REPOSITORY
  const { context } = await openCase(theCase, forge.instance)

  let best: Analysis | undefined
  const failures: Exclude<Investigation, { kind: 'found' }>[] = []
  for (const { instance } of steps) {
    const result = await instance.investigate?.(context)
    if (!result) continue
    if (result.kind !== 'found') failures.push(result)
    else if (!best || RANK[result.analysis.confidence] > RANK[best.confidence]) best = result.analysis
    if (best?.confidence === 'high') break
  }
  if (best) return { kind: 'analyzed', analysis: { ...best, cause: cleanText(best.cause) } }

  // What a step tried and saw fail tells a person more than that another had nothing to go on.
  const failure = failures.find(({ kind }) => kind !== 'unknown') ?? failures[0]
  if (!failure) return stopped('model_not_configured', 'No configured step investigates.')
  return stopped(failure.kind === 'unknown' ? 'model_not_configured' : failure.kind, failure.message)
}
