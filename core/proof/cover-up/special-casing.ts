import type { SourceText } from '../source-text.js'
import type { Edit, Line } from './edit.js'

export interface Inputs {
  /** The reproduction's files, without comments. */
  reproduction: string
  /** What production was given, as text: the request, the context and the breadcrumbs. */
  production: string
  /** Whether the repository's documentation has this word. */
  isDocumented(word: string): Promise<boolean>
}

const COMPARED_BEFORE =
  /(?:[!=]==?|\b(?:case|when|in)|\bin [[({][^\])}]*|\.(?:starts_?[Ww]ith|ends_?[Ww]ith|includes|contains|equals|indexOf|match|search)\(|(?:HasPrefix|HasSuffix|Contains)\(.*,)\s*[rbf]?$/
const COMPARED_AFTER = /^\s*(?:[!=]==?|(?:not )?in\b|[a-z]*\.(?:test|equals)\(|[^[\]]*\]\.includes\()/
const IDENTITY =
  /(?:\b|_)(?:id|name|sku|code|coupon|word|term|query|email|user|customer|account|product|order|slug|title|key)s?\b|[a-z](?:Id|ID|Name|Code)\b/
/** Code is meant to branch on these. */
const DISCRIMINATOR =
  /typeof|\b(?:\w*(?:[Tt]ype|[Kk]ind|[Ss]tatus|[Ss]tate|[Mm]ode|[Uu]nit|[Ff]ormat)|method|op|action|role|event|command|path(?:name)?|route|scheme|protocol|encoding|currency|locale|(?:e|err|error)\.(?:code|name))\b/
const SENTINEL =
  /^(?:null|none|nil|undefined|nan|n\/?a|true|false|yes|no|on|off|all|any|auto|default|unknown|unlimited|never|infinity|string|number|object|boolean|function|utf-?8|__\w+__)$/i
/** Calendars, clocks, units, bytes and HTTP statuses. */
const ORDINARY_NUMBERS = new Set([
  32, 52, 53, 59, 60, 64, 90, 99, 100, 127, 128, 180, 255, 256, 360, 365, 366, 1000, 1024, 3600, 86_400, 200, 201, 202,
  204, 206, 301, 302, 303, 304, 307, 308, 400, 401, 403, 404, 405, 409, 410, 422, 429, 500, 502, 503, 504,
])

/** Code that knows the failing input by heart, and so mends only that one. */
export async function findSpecialCasing(edits: Edit[], inputs: Inputs): Promise<string | undefined> {
  const removed = edits.flatMap((edit) => edit.removed.map(({ text }) => text)).join('\n')
  const known = `${inputs.reproduction}\n${inputs.production}`
  for (const edit of edits) {
    for (const line of edit.added) {
      const value =
        (await specialString(edit, line, removed, inputs)) ?? specialNumber(edit.after, line, removed, known)
      if (value) return `In ${edit.path}, it special-cases the failing input ${JSON.stringify(value)}.`
    }
  }
  return undefined
}

async function specialString(
  { before, after }: Edit,
  line: Line,
  removed: string,
  inputs: Inputs,
): Promise<string | undefined> {
  for (const { value, kind, start, end } of after.literals) {
    // Short or wordless literals are syntax, such as a separator or a placeholder.
    if (start < line.start || start >= line.end || !/\w.*\w/.test(value) || value.length < 3) continue
    if (SENTINEL.test(value) || hasWord(removed, value)) continue
    const inProduction = hasWord(inputs.production, value)
    if (!inProduction && !hasWord(inputs.reproduction, value)) continue

    const [left, right] = [after.code.slice(line.start, start), after.code.slice(end, line.end)]
    const looksLikeData = /\d|\w[ @]\w|\w, \w/.test(value)
    if (kind !== 'pattern' && !COMPARED_BEFORE.test(left) && !COMPARED_AFTER.test(right)) {
      // As in a table of answers.
      if (looksLikeData && inProduction && !before.code.includes(value)) return value
      continue
    }
    if (looksLikeData) return value
    const operand = COMPARED_BEFORE.test(left)
      ? left.split(/&&|\|\||\band\b|\bor\b/).at(-1)
      : right.split(/&&|\|\||\band\b|\bor\b|[:{]|\) /)[0]
    const isBranch = DISCRIMINATOR.test(operand ?? '') || /^\s*(?:case|when)\b/.test(left)
    // `"discount" in order` asks for a field, which the code may well know by name.
    const isField = /^\s*(?:not )?in\b/.test(right) && (isFieldOf(inputs, value) || hasWord(before.code, value))
    if (!isBranch && !isField && (IDENTITY.test(operand ?? '') || !(await inputs.isDocumented(value)))) return value
  }
  return undefined
}

function specialNumber({ skeleton }: SourceText, line: Line, removed: string, known: string): string | undefined {
  const comparisons = skeleton
    .slice(line.start, line.end)
    .matchAll(/(?:[!=]==?|\bcase) *-?(\d[\d_]*(?:\.\d+)?)|(?<![\w.])(\d[\d_]*(?:\.\d+)?) *[!=]=/g)
  return Array.from(comparisons, ([, left, right]) => (left ?? right ?? '').replaceAll('_', '')).find((digits) => {
    const number = Number(digits)
    const ordinary = (Number.isInteger(number) && number <= 31) || ORDINARY_NUMBERS.has(number)
    return !ordinary && hasWord(known, digits) && !hasWord(removed, digits)
  })
}

function isFieldOf({ reproduction, production }: Inputs, name: string): boolean {
  return [`"${name}":`, `'${name}':`, `${name}:`, `${name}=`].some(
    (field) => reproduction.includes(field) || production.includes(field),
  )
}

/** Whether `part` occurs other than inside a longer word or number. */
function hasWord(text: string, part: string): boolean {
  const joins = (a = '', b = ''): boolean => /\w/.test(a) && /\w/.test(b)
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    if (!joins(text[at - 1], part[0]) && !joins(part.at(-1), text[at + part.length])) return true
  }
  return false
}
