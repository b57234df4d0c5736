// javac prints like a C compiler, and a logged exception like Node's, so those rules read them.
import { INDENTED, type Rule } from './rule.js'
import { STACK } from './stacks.js'

export const java: Rule[] = [
  {
    // Exception in thread "main" java.lang.IllegalStateException: Invalid port
    triggers: ['Exception'],
    start: /^Exception in thread "[^"]*" (?<type>[\w$.]+)(?:: (?<message>.*))?$/,
    phases: STACK,
  },
  {
    // java.lang.NullPointerException
    triggers: ['Error', 'Exception'],
    start: /^(?<type>(?:[a-z]\w*\.){2,}[A-Z][\w$]*(?:Error|Exception))$/,
    joins: true,
    phases: STACK,
  },
  {
    // [ERROR] /app/src/main/java/Basket.java:[5,21] cannot find symbol
    triggers: ['ERROR', 'WARN'],
    start: /^\[(?<level>ERROR|WARNING)\] (?<file>\S+):\[(?<line>\d+),(?<column>\d+)\] (?<message>.*)/,
    type: 'Compiler',
    phases: INDENTED,
  },
]
