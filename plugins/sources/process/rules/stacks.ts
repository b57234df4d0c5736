// The format that Node and the JVM share: `Type: message`, then a line for each frame.
import { pattern, type Continuation, type Phase, type Phases, type Rule } from './rule.js'

//     at lineTotal (/app/cart.js:2:21)
//     at file:///app/main.mjs:3:13 {
//     at shop.Main.main(Main.java:6) ~[app.jar:1.2]
export const FRAME =
  /^\s+at (?:.*(?:\.\w+:\d+\)|[^\d\s:]\d*:\d+:\d+\)|\((?:<anonymous>|native|index \d+|Native Method|Unknown Source)\))(?: ~?\[.*\])?|(?:async )?(?![\d:T-]+$)\S+:\d+:\d+)(?: \{|,)?$/
// TypeError, java.io.IOException
export const ERROR_TYPE = /(?:[A-Za-z_$][\w$.]{0,200})?(?:Error|Exception)/
// AssertionError [ERR_ASSERTION]
export const CODE = /(?: \[\w+\])?/
const CAUSE = /^\s*(?:[Cc]aused by|Suppressed): /

const frames: Continuation[] = [
  { line: /^\s+at .* \{$/, next: 'properties' },
  { line: FRAME, next: 'frames' },
]

/** What follows the first frame. */
const FRAMES: Phase = {
  accepts: [
    ...frames,
    { line: /^\s+(?:at |\.\.\. \d+ )|^Emitted 'error' event/ },
    { line: CAUSE, next: 'cause' },
    { line: /^Node\.js v\d/, next: 'end' },
  ],
}

export const STACK: Phases = {
  first: {
    accepts: [...frames, { line: CAUSE, next: 'cause', adjacent: true }],
    gap: 40,
    gapIsMessage: true,
    // The next line of the log, or another error's heading.
    stop: /^\W{0,3}(?:INFO|DEBUG|TRACE|Trace:|GET|POST)[\s\]:]|^\{"|(?:Error|Exception): /,
  },
  frames: FRAMES,
  cause: { accepts: [...frames, { line: /^\s+\.\.\. \d+ /, next: 'frames' }, { line: CAUSE }], gap: 20 },
  // Node prints an error's own properties, its cause among them, in braces after the last frame.
  properties: {
    accepts: [{ line: /^\}/, next: 'frames' }, { line: /^\s+\},?$/, next: 'nested' }, { line: /^\s/ }],
    unfinished: true,
  },
  nested: { accepts: [{ line: /^\}/, next: 'frames' }, { line: /^\s{2}/ }] },
}

// checkout failed: TypeError: cart is empty
const HEADING_IN_LINE = pattern`(?<![\w$.])(?<type>${ERROR_TYPE})${CODE}(?:: (?<message>.*)|:?$)`
// OutOfStock: no mugs left
// shop.Stock$Empty: no mugs left
const OWN_NAME = pattern`^\s*(?:Exception in thread ".*" )?(?!Trace\b|java\.lang\.Thread\.State|[A-Z]+:|Warning:)(?<type>(?:[a-z]\w*\.)*[A-Z][\w$]*)${CODE}: (?<message>.*)`

const fromFrame = (start: RegExp, first: Phase | undefined): Rule => ({
  triggers: ['  at ', '\tat '],
  start,
  headings: [
    { line: pattern`^\s*(?<type>${ERROR_TYPE})${CODE}: (?<message>.*)`, within: 1 },
    { line: pattern`^(?!\s*Trace\b).*?${HEADING_IN_LINE}`, within: 1 },
    // console.trace() prints a stack that is no error's.
    { line: /^\s*Trace\b/, within: 1 },
    { line: pattern`(?<![\w$.])(?<type>${ERROR_TYPE})${CODE}: (?<message>.*)`, within: 8 },
    { line: OWN_NAME, within: 8 },
    // error: relation "users" does not exist
    { line: /^(?<type>error): (?<message>.*)/, within: 1 },
    // ● cart › adds a line                (Jest, with the source of the test in between)
    { line: /^\s+● (?<message>.+ › .+)/, within: 30 },
  ],
  joins: true,
  phases: { ...STACK, first: first ?? FRAMES },
})

/** For a heading that no other rule knows for one until its frames come. */
export const stacks: Rule[] = [fromFrame(pattern`(?=.* \{$)${FRAME}`, STACK.properties), fromFrame(FRAME, FRAMES)]
