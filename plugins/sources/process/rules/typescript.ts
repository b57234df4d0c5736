import { INDENTED, pattern, POSITION, type Rule } from './rule.js'

const DIAGNOSTIC = /(?<level>error|warning) (?<type>TS\d+): (?<message>.*)/
const triggers = ['error', 'warning']

export const typescript: Rule[] = [
  {
    // src/index.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.
    // error TS5058: The specified path does not exist: 'tsconfig.json'.
    triggers,
    start: pattern`^(?:(?<file>\S.{0,300}?)\((?<line>\d+),(?<column>\d+)\): )?${DIAGNOSTIC}`,
    phases: INDENTED,
  },
  {
    // src/signup.ts:4:3 - error TS2554: Expected 2 arguments, but got 1.
    //
    // 4   send(email);
    triggers,
    start: pattern`^${POSITION} - ${DIAGNOSTIC}`,
    phases: { first: { accepts: [{ line: /^ {2}/ }, { line: /^\d+ /, next: 'source' }] }, source: INDENTED.first },
  },
]
