import { withoutContentHash } from '../../stack/identity.js'
import { commonWording } from './wordings.js'

/** Enough to tell bugs apart, and it bounds the work of every pattern below. */
const MAX_LENGTH = 500
const VARIABLE = '*'

/** Quoted text is usually a name, and stays. These messages quote the offending value instead. */
const QUOTED_VALUE =
  /(invalid literal for \w+\(\) with base \d+: |could not convert string to \w+: |For input string: |invalid input (?:syntax|value) for [\w ]+: |Duplicate entry |parsing (?:time )?|time data |Invalid isoformat string: |failed for value |invalid value for \w+\(\): |dup key: \{ \w+: )(?:'[^']*'|"[^"]*")|(Key \([^)]*\)=|Failing row contains )\(.*\)/g

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*'
const VARIABLE_SHAPES = new RegExp(
  [
    '[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}',
    '\\d{4}-\\d\\d-\\d\\d(?:[T ]\\d\\d:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?(?:Z| ?[+-]\\d\\d:?\\d\\d)?)?',
    `\\b(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?(?:\\d\\d? ${MONTH}|${MONTH} \\d\\d?)\\b`,
    '(?<![\\w.+-])[\\w.+-]+@[\\w-]+(?:\\.[\\w-]+)+',
    '\\b\\d{1,3}(?:\\.\\d{1,3}){3}(?::\\d+)?',
    '(?:\\[[\\da-f:]*:[\\da-f:]+\\]|(?<![\\w:])(?:[\\da-f]{1,4}(?::[\\da-f]{1,4}){7}|(?:\\d[\\da-f]{0,3}|f[\\da-f]{3})?(?::[\\da-f]{1,4})*::[\\da-f:]*\\d[\\da-f]*(?!\\w)))(?::\\d+)?',
    '(?:/tmp|/var/folders)/[^\\s\'":]+',
    '(?<=\\w@)[\\da-f]{5,}\\b',
    '(?<=[?&][\\w.-]{1,40}=)[^\\s&#\'"]+',
  ].join('|'),
  'gi',
)

const SCRIPT_NAME = /(?<=\/)[\w.~-]+\.(?:[cm]?js|css)\b/g
const WORD_WITH_DIGIT = /(?<![\w$])(?:(?<![\w-])-)?[\w$]*\d[\w$]*(?:[.,]\d\w*)*|\b[a-f]{12,}\b/g

/** What stands before a number that names a kind of failure: `status code 401`, `[Errno 13]`, `ORA-00942`. */
const BEFORE_CODE =
  /(?:\b(?:status|(?<!(?:zip|post|postal|area|promo|coupon|discount|verification|product)[ _]?)code|errno|error|err|sqlstate|signal|http(?:\/[\d.]+)?)|status_?code|error_?code|exit_?code|winerror)["']?[ :=#([]{0,3}["']?$/i
const BEFORE_VENDOR_CODE = /\b(?:ORA|PLS|TNS|ERR|SQL|HTTP|CVE|E)-$/
const BEFORE_STATUS =
  /(?:returned|responded|answered|replied|got|received|failed|response)(?: with)?(?: an?)?[ :(]{1,2}$|(?:->|→) $/i
const AFTER_STATUS =
  /^:? \(?(?:Bad|Unauthorized|Payment|Forbidden|Not |Method|Request|Conflict|Gone|Precondition|Payload|Unsupported|Unprocessable|Too Many|Internal|Service|Gateway|Client Error|Server Error|[Ee]rror|response|status|from)/
/** `E11000`, `TS2345`, `P2002`, `ERR_HTTP2_STREAM_ERROR` */
const CODE = /^(?:(?:E|TS|CS|P|ERR|SQL|PGRST|AADSTS)\d{3,6}|[A-Z][A-Z\d]*(?:_[A-Z][A-Z\d]*)+)$/
/** `sha256`, `address2`, `i18n`, `oauth2_client`, `int64`: words, with few digits among them. */
const NAME = /^[_$]*[A-Za-z]+(?:_[A-Za-z]+)*\d{1,3}(?:_?[A-Za-z][a-z]*(?:[_A-Z][a-z]+)*\d?)?$/

/** A message without what changes from one occurrence to the next. Names, error codes and HTTP statuses stay. */
export function stableMessage(message: string): string {
  return commonWording(message.slice(0, MAX_LENGTH).replaceAll('\r\n', '\n').trim())
    .replace(QUOTED_VALUE, `$1$2${VARIABLE}`)
    .replace(SCRIPT_NAME, withoutContentHash)
    .replace(VARIABLE_SHAPES, VARIABLE)
    .replace(WORD_WITH_DIGIT, (word: string, index: number, text: string) =>
      carriesMeaning(word, text.slice(Math.max(0, index - 30), index), text.slice(index + word.length))
        ? word
        : VARIABLE,
    )
    .replace(/\*(?:(?:, ?|[ :/-])\*)+/g, VARIABLE)
    .replace(/\s+/g, ' ')
}

function carriesMeaning(word: string, before: string, after: string): boolean {
  if (/^[1-5]\d\d$/.test(word) && !/^ (?:rows?|items?|bytes?|records?|results?|ms)\b/.test(after)) {
    if (
      BEFORE_STATUS.test(before) ||
      (AFTER_STATUS.test(after) && Number(word) >= 400) ||
      (before === '' && after[0] === ':')
    )
      return true
  }
  if (/^-?\d[\dA-Z]{0,4}$|^0x[\da-fA-F]{1,8}$/.test(word))
    return BEFORE_CODE.test(before) || BEFORE_VENDOR_CODE.test(before)
  if (/^(?:[A-Za-z]{1,2}\d{2,}|[\da-f]{6,})$/.test(word) && !CODE.test(word))
    return /^[iuf](?:16|32|64|128)$/.test(word)
  return CODE.test(word) || NAME.test(word)
}
