// One fault, as V8, Firefox and Safari word it (and Ruby before and after 3.4).

const NULL_ACCESS = 'cannot access $<name> of nothing'

/** The first pattern that matches the whole message rewrites it. */
const WORDINGS: [pattern: RegExp, wording: string][] = [
  [/^Cannot (?:read|set) properties of (?:undefined|null) \((?:reading|setting) '(?<name>.*)'\)$/, NULL_ACCESS],
  [/^Cannot (?:read|set) property '(?<name>.*)' of (?:undefined|null)$/, NULL_ACCESS],
  [/^Cannot destructure property '(?<name>[^']*)' (?:of|from) .*$/, NULL_ACCESS],
  [/^can't access property "?(?<name>[^",]*)"?(?:, .* is| of) (?:undefined|null)$/, NULL_ACCESS],
  [/^(?:undefined|null) is not an object \(evaluating '.*[.[](?<name>[\w$]+)\]?(?: = .*)?'\)$/, NULL_ACCESS],
  [/^(?<name>.*) is not a function(?:\. \(In '.*\))?$/, '$<name> is not a function'],
  [/^(?:Can't find variable: (?<safari>.*)|(?<name>\S*) is not defined)$/, '$<safari>$<name> is not defined'],
  [
    /^(?:Cannot access|can't access lexical declaration) [`'](?<name>.*)' before initialization\.?$/,
    '$<name> is not initialized',
  ],
  [/^(?:Maximum call stack size exceeded\.?|too much recursion)$/, 'stack overflow'],
  [/^(?:Failed to fetch(?: \(.*\))?|NetworkError when attempting to fetch resource\.|Load failed)$/, 'fetch failed'],
  [/^(?:Failed to fetch|error loading) dynamically imported module(?<url>.*)$/, 'import failed$<url>'],
  [/^(?:Invalid time value|invalid date)$/i, 'invalid date'],
  [/^(?:Invalid array length|Array size is not a small enough positive integer\.?)$/i, 'invalid array length'],
  [/^(?:URI malformed|malformed URI sequence|URI error)$/, 'malformed URI'],
  [
    /^(?:Assignment to constant variable\.|invalid assignment to const .*|Attempted to assign to readonly property\.)$/,
    'assignment to a constant',
  ],
  [
    /^(?:Converting circular structure to JSON.*|cyclic object value|JSON\.stringify cannot serialize cyclic structures\.)$/s,
    'circular JSON',
  ],
  [/^(?:Reduce of empty array with no initial value)$/i, 'reduce of an empty array'],
  [
    /^(?:Cannot convert undefined or null to object|can't convert (?:undefined|null) to object)$/,
    'nothing is not an object',
  ],
  [
    /^(?:Unexpected end of JSON input|JSON\.parse: unexpected end of data.*|JSON Parse error: Unexpected EOF)$/,
    'JSON ends early',
  ],
  [/^(?:JSON\.parse: .*|JSON Parse error: .*|.* is not valid JSON|.* JSON at position \d+.*)$/s, 'invalid JSON'],
  [
    /^undefined method [`'](?<name>[^']*)' for (?:(?<nil>nil)|an instance of (?<class>[\w:]+)|#<(?<inspected>\w+(?:::\w+)*)).*$/s,
    'undefined method $<name> for $<nil>$<class>$<inspected>',
  ],
]

export function commonWording(message: string): string {
  const [pattern, wording] = WORDINGS.find(([each]) => each.test(message)) ?? []
  if (!pattern || !wording) return message
  const common = message.replace(pattern, wording)
  // V8 prints `a.b(...).c` where Safari prints the arguments.
  return common.endsWith(' is not a function') ? common.replace(/\([^()]*\)/g, '()') : common
}
