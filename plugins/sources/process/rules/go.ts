import { INDENTED, type Continuation, type Phase, type Rule } from './rule.js'

// goroutine 1 [running]:
const goroutine: Continuation = { line: /^goroutine \d+ .*\]:$|^runtime stack:$/, next: 'call' }
// example.com/depot/stock.(*Service).Reserve(0xc0001a4120, 0x0)
const call: Continuation = { line: /^(?:created by \S+(?: in goroutine \d+)?|\S+\(.*\))$/, next: 'file' }

const heading: Phase = { accepts: [goroutine, { line: /^\[signal |^\s+panic: / }], gap: 10 }
const goroutines: Record<string, Phase> = {
  call: { accepts: [call], unfinished: true },
  file: { accepts: [{ line: /^\s+\S/, next: 'frames' }], unfinished: true },
  frames: { accepts: [call, goroutine, { line: /^\.\.\..* elided\.\.\.$/ }] },
}

export const go: Rule[] = [
  {
    // panic: runtime error: index out of range [3] with length 3 [recovered]
    // http: panic serving 127.0.0.1:5012: assignment to entry in nil map
    triggers: ['panic'],
    start: /^(?:http2?: )?(?<type>panic)(?: serving \S+)?: (?<message>.*?)(?: \[recovered[^\]]*\])?$/,
    phases: { ...goroutines, first: { ...heading, unfinished: true } },
  },
  {
    // fatal error: all goroutines are asleep - deadlock!
    triggers: ['error'],
    start: /^(?<type>fatal error): (?<message>.*)/,
    phases: { ...goroutines, first: heading },
  },
  {
    // ./main.go:8:14: undefined: timeout
    triggers: ['.go:'],
    start: /^(?:vet: )?(?<file>\S+\.go):(?<line>\d+):(?<column>\d+): (?<message>.*)/,
    type: 'Compiler',
    phases: INDENTED,
  },
]
