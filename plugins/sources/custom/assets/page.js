// Runs in the page, as the body of a function that is given `send`.
const MAX_TEXT_LENGTH = 4000
const MAX_DATA_LENGTH = 16000

/** JSON also for errors, big integers and cycles. */
function toJson(value) {
  const ancestors = []
  return JSON.stringify(value, function (_, each) {
    if (typeof each === 'bigint') return String(each)
    if (typeof each !== 'object' || each === null) return each
    if (each instanceof Error) return { name: each.name, message: each.message, stack: each.stack }
    ancestors.length = ancestors.indexOf(this) + 1
    if (ancestors.includes(each)) return '[circular]'
    ancestors.push(each)
    return each
  })
}

function plain(data) {
  try {
    const json = toJson(data)
    return json && (json.length > MAX_DATA_LENGTH ? '[too large]' : JSON.parse(json))
  } catch {
    return '[unreadable]'
  }
}

function text(message) {
  return typeof message === 'object' && !(message instanceof Error) ? JSON.stringify(plain(message)) : String(message)
}

window.__devtool ??= {}
window.__devtool.log = (message, level, data) => {
  try {
    send('log', {
      message: text(message).slice(0, MAX_TEXT_LENGTH),
      level: String(level ?? 'info'),
      data: plain(data),
      page: location.href.slice(0, MAX_TEXT_LENGTH),
    })
  } catch {
    // Logging must never break the page.
  }
}
