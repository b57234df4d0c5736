// Runs in the page, as the body of a function that is given `send`.
const MAX_TEXT_LENGTH = 4000
const MAX_STACK_LENGTH = 16000

/** Anything can be thrown, also an object whose every property throws. */
function describe(thrown, fallbackType) {
  try {
    // By its shape, since an error from another frame is no instance of this frame's Error.
    if (typeof thrown?.message === 'string') {
      const { name, message, stack } = thrown
      const className = thrown instanceof Error && name === 'Error' ? thrown.constructor.name : name
      return { type: String(className || name || fallbackType), message, stack: String(stack ?? '') }
    }
    const json = typeof thrown === 'object' && thrown !== null ? JSON.stringify(thrown) : '{}'
    return { type: fallbackType, message: json === '{}' || thrown instanceof Event ? String(thrown) : String(json) }
  } catch {
    return { type: fallbackType, message: 'a value that cannot be shown' }
  }
}

function report({ type, message, stack = '' }, position) {
  send('error', {
    type: type.slice(0, MAX_TEXT_LENGTH),
    message: message.slice(0, MAX_TEXT_LENGTH),
    // V8 starts a stack with the message, whose lines may look like frames.
    stack: stack.replace(message && `: ${message}\n`, '\n').slice(0, MAX_STACK_LENGTH),
    position,
    page: location.href.slice(0, MAX_TEXT_LENGTH),
  })
}

addEventListener('error', (event) => {
  if (!(event instanceof ErrorEvent)) return
  const { error, message, filename, lineno, colno } = event
  const position = filename && lineno ? `${filename.slice(0, MAX_TEXT_LENGTH)}:${lineno}:${colno}` : undefined
  report(describe(error ?? message, 'UncaughtException'), position)
})

addEventListener('unhandledrejection', (event) => report(describe(event.reason, 'UnhandledRejection')))
