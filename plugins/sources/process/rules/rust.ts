import { pattern, POSITION, type Continuation, type Phase, type Rule } from './rule.js'

const afterMessage: Continuation[] = [
  { line: /^stack backtrace:$/, next: 'backtrace' },
  { line: /^note: /, next: 'end' },
]
const message: Phase = { accepts: afterMessage, gap: 10, gapIsMessage: true }
//    4: meter::config::workers
//              at ./src/config.rs:2:23
const backtrace: Phase = { accepts: [{ line: pattern`^\s+at ${POSITION}` }, { line: /^\s+\d+: / }, ...afterMessage] }
const THREAD = /thread '.*?'(?: \(\d+\))?/

// 2 |     let retries = 3;
// help: consider cloning the value
const snippet: Phase = {
  accepts: [{ line: /^ *\d* +[|=+~-](?: |$)|^ *(?:-->|:::) |^(?:note|help): |^\.\.\.|^ {4,}(?![A-Z])/ }],
}

export const rust: Rule[] = [
  {
    // thread 'main' (2274) panicked at src/main.rs:2:5:
    // index out of bounds: the len is 3 but the index is 7
    triggers: ['panic'],
    start: pattern`^${THREAD} panicked at ${POSITION}:$`,
    type: 'panic',
    phases: {
      first: { accepts: [{ line: /(?<message>.+)/, next: 'message' }], unfinished: true, fallback: 'panicked' },
      message,
      backtrace,
    },
  },
  {
    // thread 'main' panicked at 'no port', src/main.rs:2:5          (before Rust 1.73)
    triggers: ['panic'],
    start: pattern`^${THREAD} panicked at '(?<message>.*)', ${POSITION}$`,
    type: 'panic',
    phases: { first: { accepts: afterMessage }, backtrace },
  },
  {
    // fatal runtime error: stack overflow
    triggers: ['error'],
    start: /^(?<type>fatal runtime error): (?<message>.*)/,
  },
  {
    // error: aborting due to 1 previous error
    // warning: `meter` (bin "meter") generated 1 warning
    triggers: ['error', 'warning'],
    start:
      /^error: (?:aborting due to|could not compile|(?:test|doctest) failed, to rerun)|^warning: (?:\d+ warnings? emitted|`.*generated \d+ warning|build failed, waiting)/,
    level: 'ignore',
  },
  {
    // error[E0382]: borrow of moved value: `name`
    triggers: ['error'],
    start: /^error\[(?<type>E\d+)\]: (?<message>.*)/,
    phases: {
      first: { accepts: [{ line: pattern`^ *--> ${POSITION}`, next: 'snippet' }, ...snippet.accepts] },
      snippet,
    },
  },
  {
    // warning: unused variable: `retries`     (a line of any log, until the arrow follows)
    //  --> src/main.rs:2:9
    triggers: ['--> '],
    start: pattern`^ +--> ${POSITION}$`,
    headings: [{ line: /^(?<level>error|warning): (?<message>.*)/, within: 1 }],
    joins: true,
    type: 'Compiler',
    phases: { first: snippet },
  },
]
