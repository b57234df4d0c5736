import { pattern, type Phases, type Rule } from './rule.js'

const CALL = /\S+:\d+:in [`'][^']*'/
// 	from run.rb:4:in `each'
// 	 ... 10067 levels...
const FRAME = pattern`^\s*(?:from )?${CALL}$|^\s+\.\.\. \d+ levels`

const phases: Phases = {
  // The gap is for the line of source, and for "Did you mean?".
  first: { accepts: [{ line: FRAME, next: 'frames' }], gap: 8 },
  // A cause is printed like any error, directly below.
  frames: { accepts: [{ line: FRAME }, { line: pattern`^${CALL}: .*\)$`, next: 'first' }] },
}

export const ruby: Rule[] = [
  {
    // /app/greeter.rb:3:in `greet': undefined method `upcase' for nil (NoMethodError)
    triggers: [':in `', ":in '"],
    start: pattern`^${CALL}: (?<message>.*) \((?<type>[A-Z][\w:]*)\)$`,
    joins: true,
    phases,
  },
  {
    // NoMethodError (undefined method `upcase' for nil):             (Rails)
    // - NoMethodError - undefined method `upcase' for nil:           (Sinatra, after the time)
    triggers: [':in `', ":in '"],
    start: FRAME,
    headings: [
      { line: /^(?<type>[A-Z][\w:]*) \((?<message>.*)\):$/, within: 3 },
      { line: /^- (?<type>[A-Z][\w:]*) - (?<message>.*):$/, within: 1 },
    ],
    joins: true,
    phases,
  },
  {
    // /app/tax.rb:5: syntax error, unexpected end-of-input (SyntaxError)
    triggers: ['error'],
    start: /^(?:\S+: )?(?<file>\S+\.rb):(?<line>\d+): (?<message>syntax error.*?)(?: \(SyntaxError\))?$/,
    type: 'SyntaxError',
    phases,
  },
]
