export const MASKED = '[masked]'

/** A name that ends in one of these holds a secret: `smtp_password` does, `password_length` and `max_tokens` do not. */
const LONG_ENDINGS = [
  'pass(?:word|wd|phrase|code)(?:[_-]?(?:\\d|confirm(?:ation)?|hash|digest))?',
  'secret(?:[_-]?key(?:[_-]?base)?)?',
  'token',
  '(?:api|access|private|signing|encryption|account|license|master|server|subscription|auth)[_-]?key',
  'signature',
  'credentials?',
  'authorization',
  'cookies?',
  'sess(?:ion)?[_-]?(?:id|key)',
  'card[_-]?(?:number|no)',
]

/** These count only as a whole word: `db_pass`, but not `compass`. */
const SHORT_ENDINGS = ['pass', 'pwd', 'auth', 'sig', 'sid', 'jwt', 'otp', 'cvv', 'cvc', 'ssn']

/** Every name above has one of these. */
export const SECRET_NAME_HINTS = 'pas ecr tok key sig ede aut oki ses car pwd sid jwt otp cvv cvc ssn'.split(' ')

export const SECRET_NAME_ENDING = `(?:${LONG_ENDINGS.join('|')}|(?<![a-z])(?:${SHORT_ENDINGS.join('|')}))`

const SECRET_NAME = new RegExp(`${SECRET_NAME_ENDING}$`, 'i')

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name)
}
