// Tells a name, an error code or an HTTP status from an id, a count or an amount.
// The sticky patterns look around one position, so none of them searches the message.

// status code 401, a status of 404, [Errno 13], exited with 137, ORA-00942
const AFTER_CODE_LABEL =
  /(?<=(?:\b(?:status(?: of| was| is)?|(?<!(?:zip|post|postal|area|promo|coupon|discount|verification|product)[ _]?)code(?: of)?|errno|error|err|sqlstate|signal|exited with|http(?:\/[\d.]{1,3})?)|(?:status|error|exit)_?code|winerror)["']?[ :=#([]{0,3}["']?)/iy
const AFTER_VENDOR = /(?<=\b(?:ORA|PLS|TNS|ERR|SQL|HTTP|CVE|E)-)/y
// (1062, "Duplicate entry"), as Python's database drivers print it
const CODE_IN_TUPLE = /(?<=(?:^|[):] |Error)\()\d{1,5}, b?["']/y
// NG0100: Expression has changed
const LEADING_CODE = /^[A-Z]{2,6}\d{3,5}:/y

const ANY_STATUS = /^[1-5]\d\d$/
const FAILURE_STATUS = /^(?:4(?:0\d|1[0-8]|2[1-9]|31|51|99)|5(?:0\d|1[01]|2\d|30))$/
// responded with 302, GET /v1/orders 404, POST https://api.example/pay: 500, /pay -> 502
const AFTER_EXCHANGE =
  /(?<=(?:responded|answered|replied|response)(?: with)?(?: an?)?[ :(]{1,2}|\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) \S{1,200} (?:- |[([])?|(?:->|→) )/iy
// got 403, Payment API: 401, request failed [502]
const AFTER_OUTCOME =
  /(?<=\b(?:returned|got|received|failed|unexpected)(?: with)?(?: an?)?[ :([]{1,2}|\b(?:api|upstream|server|service|gateway)(?:: | [([]))/iy
// 404 Client Error, 502 response, and at the start, 404: or 502 from
const BEFORE_REASON =
  /\d{3}:? \(?(?:Bad|Unauthorized|Payment|Forbidden|Not |Method|Request|Conflict|Gone|Precondition|Payload|Unsupported|Unprocessable|Too Many|Internal|Service|Gateway|Client Error|Server Error|[Ee]rror|response|status)|^\d{3}(?::| from)/y
const BEFORE_UNIT = /\d+ (?:rows?|items?|bytes?|records?|results?|ms)\b/y
// Expected 2 columns, got 403
const AFTER_EXPECTED_COUNT =
  /(?<=\bexpected (?:at (?:least|most) )?\d{1,12} (?!but|got|or|ok)[a-z]{2,20}\b[a-z ,;:]{1,30})/iy

// E11000, TS2345, P2002, ERR_HTTP2_STREAM_ERROR
const CODE = /^(?:(?:E|TS|CS|NG|P|ERR|SQL|PGRST|AADSTS)\d{3,6}|[A-Z][A-Z\d]*(?:_[A-Z][A-Z\d]*)+)$/
// sha256, int64, utf16, RS256, f32
const STANDARD =
  /(?:^|_)(?:(?:sha|md|crc|aes|rsa|[hre]s|utf|base|u?int|float|complex|datetime|win|iso|rfc|tls)\d+|[iuf](?:16|32|64|128))$|(?:Int|Uint|Float|Base|Sha|Utf)\d+$/i
// A1234, 3f9a1c, user123, worker3. People number their names with one digit, and machines with any.
const ID =
  /^[\da-f]{6,}$|[A-Za-z]\d{2,}$|(?:^|_)(?:user|customer|account|tenant|guest|order|worker|thread|node|host|server|replica|shard)_?\d$/
// address2, i18n, oauth2_client, address_line_1: words, with few digits among them
const NAME = /^[_$]*[A-Za-z]+(?:_[A-Za-z]+)*\d{1,3}(?:_?[A-Za-z][a-z]*(?:[_A-Z][a-z]+)*\d?)?$|^[a-z]+(?:_[a-z]+)+_\d$/

/** Whether `word`, which has a digit and stands at `index` of `message`, says which failure this is. */
export function carriesMeaning(word: string, index: number, message: string): boolean {
  const stands = (place: RegExp): boolean => {
    place.lastIndex = index
    return place.test(message)
  }
  if (ANY_STATUS.test(word) && !stands(BEFORE_UNIT)) {
    if (stands(AFTER_EXCHANGE)) return true
    // These places hold counts too, so the number must be one that servers send.
    if (FAILURE_STATUS.test(word) && (stands(BEFORE_REASON) || stands(AFTER_OUTCOME)))
      return !stands(AFTER_EXPECTED_COUNT)
  }
  if (/^-?\d[\dA-Z]{0,4}$|^0x[\da-fA-F]{1,8}$/.test(word))
    return stands(AFTER_CODE_LABEL) || stands(AFTER_VENDOR) || stands(CODE_IN_TUPLE)
  if (CODE.test(word) || STANDARD.test(word) || stands(LEADING_CODE)) return true
  return !ID.test(word) && NAME.test(word)
}
