import type { Fault, TriageVerdict } from 'darn/plugin'
import { causesIn } from './causes.js'
import { OUTAGES } from './outages.js'

/** These only ever mention an outage, as in "Cannot read properties of undefined (reading 'ECONNREFUSED')". */
const MISTAKE_IN_CODE =
  /(?:^|\.)(?:ReferenceError|NameError|AttributeError|KeyError|SyntaxError|NoMethodError|AssertionError|NumberFormatException|JSONDecodeError)$/
const MISTAKE_IN_MESSAGE =
  /^Cannot (?:read|set|destructure) |is not (?:a function|defined|iterable|an object|a valid)|^can't access /
// invalid literal for int(): 'Connection refused'; Unknown error code ECONNREFUSED in retry table
const REJECTED_VALUE =
  /^(?:invalid (?:literal|input|value)|could not convert|(?:unknown|unsupported|unrecogni[sz]ed|unmapped) (?:error )?(?:code|key|value|status|state))\b/i

// getaddrinfo ENOTFOUND db.internal; lookup db.internal: no such host; could not translate host name "db"
const HOST_LOOKED_UP =
  /(?:\b(?:ENOTFOUND|EAI_AGAIN|lookup|host name|resolve host:|UnknownHostException:) |\bhost=)(\S+)/g
/** A URL, a port, a placeholder or a missing value: the code built this name wrongly, and no DNS could resolve it. */
const NO_HOST_NAME = /[/@${}%[]|:\d|undefined|(?:^|[."'-])(?:null|None|nil|NaN|https?(?![.-]))\b/

export function judgeInfrastructure({ type, message, stack }: Fault): TriageVerdict | undefined {
  if (MISTAKE_IN_CODE.test(type) || MISTAKE_IN_MESSAGE.test(message) || REJECTED_VALUE.test(message)) return undefined
  const text = [`${type}: ${message}`, ...causesIn(stack)].join('\n')
  if (asksForImpossibleHost(text)) return undefined
  for (const [pattern, what] of OUTAGES) {
    const [sign] = pattern.exec(text) ?? []
    if (sign)
      return { reason: 'unfixable_infra', confidence: 'high', message: `${what} (${sign.replace(/^\W+/, '')}).` }
  }
  return undefined
}

function asksForImpossibleHost(text: string): boolean {
  return [...text.matchAll(HOST_LOOKED_UP)].some(([, host = '']) => NO_HOST_NAME.test(host))
}
