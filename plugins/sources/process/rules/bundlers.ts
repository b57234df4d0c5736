import { pattern, POSITION, type Continuation, type Phases, type Rule } from './rule.js'
import { FRAME, STACK } from './stacks.js'

const viteDetails: Continuation[] = [
  { line: /^\s+at .* \{$/, next: 'properties' },
  { line: FRAME, next: 'frames' },
  //   File: /app/main.ts:1:14
  //    ╭─[ main.ts:1:17 ]
  { line: pattern`^\s*(?:[Ff]ile: |╭─\[ ?)${POSITION}`, next: 'details' },
  { line: /^\s*(?:Plugin|[Ff]ile): /, next: 'details' },
]

// Vite says that a build failed, and only then why.
const vite: Phases = {
  ...STACK,
  first: {
    accepts: [
      { line: /failed with \d+ errors?:$/ },
      ...viteDetails,
      // /app/badge.ts:2:33: ERROR: Expected ":" but found "String"
      { line: pattern`^\s*${POSITION}: ERROR: (?<message>.*)`, next: 'details' },
      // Error: [vite]: Rolldown failed to resolve import "dayjs" from "/app/main.ts".
      { line: /^\s*(?:\w*Error: )?(?:\[[\w: -]+\]:? )?(?<message>.+)/, next: 'details' },
    ],
    fallback: 'the build failed',
    unfinished: true,
  },
  details: { accepts: [...viteDetails, { line: /^\s*(?:\d+ +[|│]|[|│])|^─+╯/ }], gap: 20 },
}
const VITE_DEV = /(?:\[vite\] )?(?:\(\w+\) )?(?:Internal server|Pre-transform) error: /
// > 3 | const a = ;
const SOURCE = /^\s|^[>|] /

export const bundlers: Rule[] = [
  {
    // ✘ [ERROR] Could not resolve "dayjs"
    //
    //     src/main.js:2:18:
    triggers: ['ERROR', 'WARN'],
    start: /^[✘▲X] \[(?<level>ERROR|WARNING)\] (?<message>.*)/,
    type: 'esbuild',
    phases: { first: { accepts: [{ line: pattern`^ {4}${POSITION}:$` }, { line: /^ {2}/ }] } },
  },
  {
    // error during build:
    // [vite] Internal server error: Transform failed with 1 error:
    triggers: ['error'],
    start: pattern`^error (?:during build|when starting dev server):$|^${VITE_DEV}.*failed with \d+ errors?:$`,
    type: 'vite',
    phases: vite,
  },
  {
    // [vite] Internal server error: Failed to resolve import "dayjs" from "main.ts". Does the file exist?
    triggers: ['error'],
    start: pattern`^${VITE_DEV}(?<message>.*)`,
    type: 'vite',
    phases: { ...vite, first: { accepts: viteDetails, gap: 12 } },
  },
  {
    // ERROR in ./src/index.js 3:0-28
    // Module not found: Error: Can't resolve 'dayjs' in '/app/src'
    triggers: ['ERROR', 'WARN'],
    start:
      /^(?<level>ERROR|WARNING) in (?=[^\s:]*[./])(?<file>[^\s:(]+)(?:[ :(](?<line>\d+)[:,](?<column>\d+)\S*)?(?: \(.*\))?$/,
    type: 'webpack',
    phases: {
      first: {
        accepts: [
          { line: /^Module (?:build failed|Error|Warning) \(from |^\[tsl\] |^\S+ \d+:\d+\S*$/ },
          { line: /^\s*(?<message>.+)/, next: 'details' },
        ],
        unfinished: true,
      },
      details: { accepts: [{ line: SOURCE }, { line: /^(?:You may need|resolve ')/ }] },
    },
  },
  {
    // ./app/page.tsx:3:1                      (Next.js)
    // Module not found: Can't resolve 'dayjs'
    triggers: ['error', 'Module not found'],
    start: /^(?<type>Type error|Module not found): (?<message>.*)/,
    preamble: /(?<=^|\n)(?: ?⨯ )?(?<file>\.[^\s:]+)(?::(?<line>\d+):(?<column>\d+))?\n$/,
    phases: { first: { accepts: [{ line: SOURCE }] } },
  },
]
