import { pattern, POSITION, type Continuation, type Phase, type Rule } from './rule.js'

// A progress bar leaves its line open, so the header need not begin one.
const HEADER = /Traceback \(most recent call last\):$/
const GROUP_HEADER = /\+ Exception Group Traceback \(most recent call last\):$/
//   File "/app/stats.py", line 5, in summarise
const FRAME = /^\s+File "[^"]+", line \d+/
// KeyError: 'qty'
// socket.timeout: timed out
// shop.main.<locals>.Empty
const ENDING = /(?<type>(?:[A-Za-z_][\w<>]*\.)+\w+|_?[A-Z]+[a-z]\w*)(?:: (?<message>.*)|:?$)/

const chain: Continuation = {
  line: /^\s*(?:The above exception was the direct cause|During handling of the above exception)/,
  next: 'chained',
}

const frames: Phase = {
  accepts: [
    { line: pattern`^${ENDING}`, next: 'ended' },
    // pip and test runners indent the whole of a traceback.
    { line: /^\s+(?<type>[\w.]+(?:Error|Exception)): (?<message>.*)/, next: 'ended' },
    { line: /^\s(?!.*Traceback \(most)/ },
  ],
  gap: 10,
  unfinished: true,
}

const later: Record<string, Phase> = {
  frames: { ...frames, fallback: 'a traceback without its last line' },
  // The gap is for a cause whose message has several lines.
  ended: { accepts: [chain], gap: 12 },
  chained: {
    accepts: [
      { line: GROUP_HEADER, next: 'group' },
      { line: HEADER, next: 'frames' },
    ],
    unfinished: true,
  },
}

// The group has a margin of two spaces, and its members have deeper ones.
const group: Phase = {
  accepts: [{ line: pattern`^ {2}\| ${ENDING}` }, { line: /^ {4,}\+-{30,}$/, next: 'groupEnded' }, { line: /^ +[|+]/ }],
  unfinished: true,
}
const phases = { ...later, group, groupEnded: { accepts: [chain, { line: /^ +[|+](?! Exception Group)/ }] } }

export const python: Rule[] = [
  { triggers: ['Traceback'], start: GROUP_HEADER, joins: true, phases: { ...phases, first: group } },
  {
    triggers: ['Traceback'],
    start: HEADER,
    joins: true,
    phases: { ...phases, first: { accepts: [{ line: FRAME, next: 'frames' }], gap: 10, unfinished: true } },
  },
  // A syntax error in the main script has no header.
  { triggers: ['File "'], start: FRAME, joins: true, phases: { ...phases, first: { ...frames, gap: 0 } } },
  {
    // /app/sync.py:6: UserWarning: no timeout set
    triggers: ['Warning'],
    start: pattern`^${POSITION}: (?<type>\w*Warning): (?<message>.*)`,
    level: 'warning',
    phases: { first: { accepts: [{ line: /^ {2}(?!File ")\S/, next: 'end' }] } },
  },
  {
    // Fatal Python error: Segmentation fault
    triggers: ['error'],
    start: /^Fatal Python error: (?<message>.*)/,
    type: 'FatalError',
    phases: { first: { accepts: [{ line: /^(?:Current thread|Thread) 0x|^ {2}/ }] } },
  },
]
