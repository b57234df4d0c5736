import { withoutContentHash } from '../../stack/identity.js'
import { looksRandom } from '../../stack/random-text.js'
import { carriesMeaning } from './meaning.js'
import { commonWording } from './wordings.js'

/** Enough to tell bugs apart, and it bounds the work of every pattern below. */
const MAX_LENGTH = 500
const VARIABLE = '*'

/** Quoted text is usually a name, and stays. These messages quote the offending value instead. */
const QUOTED_VALUE =
  /(invalid literal for \w+\(\) with base \d+: |could not convert string to \w+: |For input string: |invalid input (?:syntax|value) for [\w ]+: |Duplicate entry |parsing (?:time )?|time data |Invalid isoformat string: |failed for value |invalid value for \w+\(\): |dup key: \{ \w+: )(?:'[^']*'|"[^"]*")|(Key \([^)]*\)=|Failing row contains )\(.*\)/g

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*'
/** Kubernetes leaves vowels out of the names that it makes up. */
const POD_LETTER = '[\\db-df-hj-np-tv-xz]'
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
    // api-7d9f8b6c5-xkqpz
    `(?<=\\w-)${POD_LETTER}{8,10}-${POD_LETTER}{5}\\b`,
    // 00:1b:44:11:3a:b7
    '\\b[\\da-f]{2}(?::[\\da-f]{2}){5}\\b',
    // 9:15 AM, GMT+0100 (Central European Standard Time)
    '\\b\\d\\d?:\\d\\d(?::\\d\\d)? ?[AP]M\\b|\\bGMT[+-]\\d{4}(?: \\([a-z ]{1,50}\\))?',
    // 12.4 MB, -$12.50
    '\\b\\d{1,12}(?:\\.\\d{1,6})? [KMGT]i?B\\b|-?[$€£]\\d+(?:[.,]\\d+)*\\b',
    // /_next/data/Xk3jPq9LmZr8TvWb2NcYd/
    '(?<=/_next/(?:static|data)/)[\\w-]{12,}',
  ].join('|'),
  'gi',
)

const SCRIPT_NAME = /(?<=\/)[\w.~-]+\.(?:[cm]?js|css)\b/g
const WORD_WITH_DIGIT = /(?<![\w$])(?:(?<![\w-])-)?[\w$]*\d[\w$]*(?:[.,]\d\w*)*|\b[a-f]{12,}\b/g

// cus_NffrFeUfNVqHib, cs_test_QXkLmPzRtYwAbc, or the 21 characters of a Nano ID
const POSSIBLE_ID =
  /(?<![\w$])[a-z]{2,8}_(?:[a-z]{4}_)?([A-Za-z\d]{10,})\b|(?<![\w$-])(?=[\w-]{0,20}[\d-])[\w-]{21}(?![\w-])/g

/** A message without what changes from one occurrence to the next. Names, error codes and HTTP statuses stay. */
export function stableMessage(message: string): string {
  return commonWording(message.slice(0, MAX_LENGTH).replaceAll('\r\n', '\n').trim())
    .replace(QUOTED_VALUE, `$1$2${VARIABLE}`)
    .replace(SCRIPT_NAME, withoutContentHash)
    .replace(VARIABLE_SHAPES, VARIABLE)
    .replace(POSSIBLE_ID, (id: string, afterPrefix?: string) => (looksRandom(afterPrefix ?? id) ? VARIABLE : id))
    .replace(WORD_WITH_DIGIT, (word: string, index: number, text: string) =>
      carriesMeaning(word, index, text) ? word : VARIABLE,
    )
    .replace(/\*(?:(?:, ?|[ :/-])\*)+/g, VARIABLE)
    .replace(/\s+/g, ' ')
}
