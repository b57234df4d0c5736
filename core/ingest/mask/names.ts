export const MASKED = '[masked]'

/** A name that ends in one of these holds a secret: `smtp_password` does, `password_length` and `max_tokens` do not. */
const LONG_ENDINGS = [
  'pass(?:word|wd|phrase|code)s?',
  'secret(?:s|[_-]?key(?:s|[_-]?base)?)?',
  'token',
  '(?:api|access|refresh|auth)[_-]?tokens',
  '(?:api|access|private|signing|encryption|account|license|master|server|subscription|auth)[_-]?keys?',
  'api key',
  'signature',
  'credentials?',
  'authorization',
  'cookies?',
  'sess(?:ion)?[_-]?(?:id|key)',
  'card[_-]?(?:number|no)',
  'client[_-]?assertion',
]

/** These count only as a whole word: `db_pass` and `dbPass`, but not `compass`. */
const SHORT_ENDINGS = ['pass', 'pwd', 'auth', 'sig', 'sid', 'jwt', 'otp', 'cvv', 'cvc', 'ssn']

/** These name a secret only if the value looks like one. */
const DOUBTFUL_ENDINGS = ['key', 'session', 'pin']

/** Every name above has one of these. */
export const SECRET_NAME_HINTS = 'pas ecr tok key sig ede aut oki ses car pwd sid jwt otp cvv cvc ssn rti pin'.split(
  ' ',
)

// Words that only say which one it is: DB_PASSWORD_PROD, passwordConfirmation, API_KEY_2
const QUALIFIERS =
  '(?:[_-]?(?:v?\\d{1,2}|confirm(?:ation)?|repeat|hash|digest|value|plain|raw|b(?:ase)?64|old|new|current|previous|primary|secondary|backup|admin|prod(?:uction)?|live|stag(?:e|ing)|dev(?:elopment)?|test|qa|local|sandbox)){0,2}'

export const SECRET_NAME_ENDING = `(?:${LONG_ENDINGS.join('|')}|(?<![a-z])(?:${SHORT_ENDINGS.join('|')}))${QUALIFIERS}`

/** Finds the names that are worth asking `secrecyOf` about. */
export const POSSIBLE_NAME_ENDING = `(?:${[...LONG_ENDINGS, ...SHORT_ENDINGS, ...DOUBTFUL_ENDINGS].join('|')})${QUALIFIERS}`

/** Looks ahead for what a generator made: a long unbroken run, and digits among the letters. */
export const LOOKS_RANDOM = '(?=[\\w+/:-]{0,24}[A-Za-z\\d+]{16})(?=[\\w+/:-]{0,40}\\d[A-Za-z]{1,8}\\d)'

const SECRET_NAME = new RegExp(`${SECRET_NAME_ENDING}$`, 'i')
const DOUBTFUL_NAME = new RegExp(`(?:[a-z\\d][_.-](key)|(?<![a-z])(?:session|(pin)))${QUALIFIERS}$`, 'i')
// cache_key, PRIMARY_KEY, renderPass, requiresAuth
const ORDINARY_NAME =
  /(?<![a-z])(?:(?:primary|foreign|unique|sort|partition|row|range|hash|cache|storage|object|s3|file|routing|group|dedupe?|idempotency|lookup|public|publishable)[_.-]key|(?:render|first|second|by|low|high|boarding)_pass|(?:is|has|use|with|requires?|needs)_auth)$/i
const RANDOM_VALUE = new RegExp(`^${LOOKS_RANDOM}`)
const PIN_VALUE = /^\d{4,8}\b/

/** Whether a name always holds a secret, never does, or does when its value matches the pattern. */
export type Secrecy = boolean | RegExp

export function secrecyOf(name: string): Secrecy {
  // Spares a short-lived command the compiling of the patterns.
  const lowerCase = name.slice(-64).toLowerCase()
  if (!SECRET_NAME_HINTS.some((hint) => lowerCase.includes(hint))) return false

  const words = name.slice(-64).replace(/(?<=[a-z])(?=[A-Z])/g, '_')
  // AZURE_STORAGE_KEY is a secret and LOCAL_STORAGE_KEY is not, so in the environment the value decides.
  if (ORDINARY_NAME.test(words)) return words.endsWith('_KEY') && RANDOM_VALUE
  if (SECRET_NAME.test(words) || SECRET_NAME.test(name.slice(-64))) return true
  const [doubtful, key, pin] = DOUBTFUL_NAME.exec(words) ?? []
  if (!doubtful) return false
  // In the environment, as in STRIPE_KEY, a key is a secret whatever it looks like.
  return key === 'KEY' || (pin ? PIN_VALUE : RANDOM_VALUE)
}

export function isSecret(secrecy: Secrecy, value: unknown): boolean {
  if (typeof secrecy === 'boolean') return secrecy
  return (typeof value === 'string' || typeof value === 'number') && secrecy.test(String(value))
}

/** Tells a list of names, `["password", "email"]`, from a name and its value. */
export function couldBeName(text: string): boolean {
  return /^[A-Za-z_-]{0,24}$/.test(text)
}
