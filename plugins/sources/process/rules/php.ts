import { pattern, type Continuation, type Phases, type Rule } from './rule.js'

// InvalidArgumentException: Coupon SPRING has expired in /app/Coupon.php:8
const THROWN = /(?<type>[\w\\]+)(?:: (?<message>.*))? in (?<file>\S+):(?<line>\d+)$/
// Undefined variable $total in /app/cart.php on line 4
const RAISED = /(?<message>.*) in (?<file>\S+) on line (?<line>\d+)$/

const trace: Continuation[] = [
  { line: /^#\d+ (?<file>\S+)\((?<line>\d+)\): / },
  { line: /^(?:PHP )?Stack trace:$|^#\d+ |^PHP +\d+\. |^ {2}thrown in / },
  // A chain is printed cause first.
  { line: pattern`^Next ${THROWN}` },
]

const once: Phases = { first: { accepts: trace } }
// PHP may both log an error, after "PHP ", and display it.
const loggedAndDisplayed: Phases = {
  first: {
    accepts: [...trace, { line: /^(?:(?:Fatal|Parse) error|Warning|Notice|Deprecated): .* in /, next: 'copy' }],
  },
  copy: once.first,
}

const rulesAfter = (lead: RegExp, phases: Phases): Rule[] => [
  { triggers: ['error'], start: pattern`^${lead}Fatal error: +Uncaught ${THROWN}`, phases },
  { triggers: ['error'], start: pattern`^${lead}(?<type>(?:Fatal|Parse) error): +(?! )${RAISED}`, phases },
  {
    triggers: ['Warning', 'Notice:', 'Deprecated:'],
    start: pattern`^${lead}(?<type>Warning|Notice|Deprecated): +(?! )${RAISED}`,
    level: 'warning',
    phases,
  },
]

export const php: Rule[] = [...rulesAfter(/(?:\[[^\]]*\] )?PHP /, loggedAndDisplayed), ...rulesAfter(/(?:)/, once)]
