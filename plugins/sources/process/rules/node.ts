import { pattern, POSITION, type Rule } from './rule.js'
import { CODE, ERROR_TYPE, FRAME, STACK } from './stacks.js'

// /app/cart.js:2
//   return item.price.amount
//                     ^
const POINTER = /\n.*\n[ \t]*\^*\n/
const SOURCE_LINE = pattern`(?<=^|\n)\S+:\d+${POINTER}\n?$`

export const node: Rule[] = [
  {
    // SyntaxError: Unexpected token ';'       (its frames are the loader's, so the line above says where)
    triggers: ['Error'],
    start: /^(?<type>SyntaxError): (?<message>.*)/,
    preamble: pattern`(?<=^|\n)(?=\S*[\\/])${POSITION}${POINTER}\n?$`,
    joins: true,
    phases: STACK,
  },
  {
    // Error: Command failed: git pull         (the command's own complaints are part of the message)
    triggers: ['Error'],
    start: /^(?<type>Error): (?<message>Command failed.*)/,
    preamble: SOURCE_LINE,
    joins: true,
    phases: {
      ...STACK,
      first: { ...STACK.first, accepts: [...STACK.first.accepts, { line: /^(?:fatal|error|warning): / }] },
    },
  },
  {
    // TypeError: cart.lines is not iterable
    // java.io.IOException: Stream closed
    triggers: ['Error', 'Exception'],
    start: pattern`^(?:Uncaught | ?⨯ )?(?<type>${ERROR_TYPE})${CODE}:(?: (?!(?:0|null|none|false|undefined)$)(?<message>.*)|(?<!^Error:)$)`,
    preamble: SOURCE_LINE,
    joins: true,
    phases: STACK,
  },
  {
    // [Error: ENOENT: no such file or directory, open 'a.txt'] {
    triggers: ['Error'],
    start: pattern`^\[(?<type>${ERROR_TYPE})${CODE}: (?<message>.*)\](?: \{)?$`,
    preamble: SOURCE_LINE,
    joins: true,
    phases: { first: { accepts: [{ line: /^ {2}/ }, { line: /^\}$/, next: 'end' }] } },
  },
  {
    // (node:2154) [DEP0005] DeprecationWarning: Buffer() is deprecated
    triggers: ['Warning'],
    start: /^\(node:\d+\) (?:\[\w+\] )?(?<type>\w*Warning): (?<message>.*)/,
    level: 'warning',
    phases: { first: { accepts: [{ line: FRAME }, { line: /^\(Use `node /, next: 'end' }] } },
  },
  {
    // Node.js v20.20.2                        (the only sign of a crash that threw something other than an error)
    triggers: ['Node.js v'],
    start: /^Node\.js v\d+\.\d+\.\d+$/,
    preamble: pattern`(?<=^|\n)${POSITION}\n.*\n[ \t]*\^+\n\n?(?<message>(?:(?!\(Use ).+\n)+)(?:\(Use .*\n)?\n$`,
    type: 'Uncaught',
  },
  {
    // FATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory
    triggers: ['FATAL'],
    start: /^FATAL ERROR: (?<message>.*)/,
    type: 'FatalError',
    phases: { first: { accepts: [{ line: /^-+ Native stack trace|^ ?\d+: 0x/ }] } },
  },
  {
    // npm error Lifecycle script `dev` failed with error:       (it only repeats that the script failed)
    triggers: ['error', 'ERR!'],
    start: /^npm (?:error|ERR!) (?:Lifecycle script|code ELIFECYCLE)|^error Command failed with/,
    level: 'ignore',
    phases: { first: { accepts: [{ line: /^npm (?:error|ERR!)/ }] } },
  },
  {
    // npm error code ENOENT
    // npm error Missing script: "dev"
    triggers: ['error', 'ERR!'],
    start: /^npm (?:error|ERR!) (?:code \S+$|(?<message>.+))/,
    type: 'npm',
    phases: {
      first: {
        accepts: [
          { line: /^npm (?:error|ERR!) (?:syscall|path|errno) / },
          { line: /^npm (?:error|ERR!)(?: (?<message>.+))?/, next: 'details' },
        ],
      },
      details: { accepts: [{ line: /^npm (?:error|ERR!)/ }] },
    },
  },
]
