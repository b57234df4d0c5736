import type { Analysis, Check, CheckRun, Fault, Patch } from '../contract/index.js'
import type { ProvenFix } from '../pipeline/offers.js'
import { CHECK_TITLES, checkNumber, plural } from '../proof/checks/check.js'
import { locationOf } from '../stack/identity.js'
import { block, code, inert, prose } from './markdown.js'

export interface Reach {
  /** Absent for `darn fix`, which has no server. */
  incidentId?: number
  count: number
  users: number
  firstSeen: Date
  lastSeen: Date
}

export interface Story {
  fault: Fault
  reach: Reach
  analysis: Analysis
  fix: ProvenFix
  target: string
  head: string
}

// Together these keep a description under GitHub's 65,536 characters.
const MAX_PATCH = 16_000
const MAX_OUTPUT = 4000

export const titleOf = ({ title }: Patch): string => inert(title, 120)

export function commitMessage({ analysis, fix }: Story): string {
  const wrapped = (text: string): string =>
    inert(text)
      .replace(/(.{1,72})(?: (?!\/)|$)/g, '$1\n')
      .trimEnd()
  return `${[titleOf(fix.patch), wrapped(analysis.cause), wrapped(fix.patch.summary)].join('\n\n')}\n`
}

/** For a busy reviewer: the error and its reach, the cause, the change, and the proof with its output folded away. */
export function describe({ fault, reach, analysis, fix, target, head }: Story): string {
  const sections = [
    '## The error',
    block(`${fault.type}: ${fault.message}`, 1000),
    facts(fault, reach)
      .map((fact) => `- ${fact}`)
      .join('\n'),
    '## The cause',
    prose(analysis.cause),
    '## The change',
    prose(fix.patch.summary),
    block(fix.proof.patch.toString(), MAX_PATCH, 'diff'),
    '## The proof',
    `Each command ran in a fresh sandbox with no network. The base is ${code(target)} at ${head.slice(0, 12)}.`,
    ...fix.proof.checks.flatMap(describeCheck),
    '---',
    `Proposed by Darn's ${code(fix.step)} step${reach.incidentId ? ` for incident ${reach.incidentId}` : ''}. ` +
      'The proof covers this error and the existing tests, not behaviour that no test describes.',
  ]
  return `${sections.join('\n\n')}\n`
}

function facts({ frames, request, release, environment }: Fault, reach: Reach): string[] {
  const time = (date: Date): string => `${date.toISOString().slice(0, 16).replace('T', ' ')} UTC`
  const [first, last] = [time(reach.firstSeen), time(reach.lastSeen)]
  const location = locationOf(frames)
  const who = reach.users > 0 ? ` from ${plural(reach.users, 'user')}` : ''
  return [
    `**Reach:** ${plural(reach.count, 'event')}${who}, ${first === last ? `at ${first}` : `from ${first} to ${last}`}`,
    location && `**Thrown at:** ${code(location)}`,
    request && `**Request:** ${code(`${request.method} ${request.url}`)}`,
    (release || environment) &&
      `**Seen in:** ${[release, environment].flatMap((each) => (each ? code(each) : [])).join(', ')}`,
  ].filter((fact): fact is string => Boolean(fact))
}

function describeCheck({ name, detail, runs }: Check): string[] {
  return [`**✓ ${checkNumber(name)}. ${CHECK_TITLES[name]}.** ${prose(detail)}`, ...runs.map(describeRun)]
}

function describeRun({ on, command, exit_code, output }: CheckRun): string {
  const result = exit_code === null ? 'stopped at a limit' : `exit ${exit_code}`
  return `${code(command)} on ${on}: ${result}\n\n<details><summary>Output</summary>\n\n${block(output, MAX_OUTPUT)}\n\n</details>`
}
