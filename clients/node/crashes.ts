/**
 * Reports uncaught exceptions and unhandled rejections without handling them, so that Node and the application's own
 * handlers still decide what becomes of the process.
 */
export function watchCrashes(report: (thrown: unknown) => void): void {
  let previous: { seenAs: string; reason: unknown } | undefined

  // Node announces a rejection that nobody handles twice: as a rejection, and as an exception.
  function reportRejection(seenAs: 'rejection' | 'exception', reason: unknown): void {
    const repeated =
      previous &&
      previous.seenAs !== seenAs &&
      (previous.reason === reason || standsForNonError(seenAs === 'exception' ? reason : previous.reason))
    previous = repeated ? undefined : { seenAs, reason }
    if (!repeated) report(reason)
  }

  process.on('uncaughtExceptionMonitor', (error, origin) => {
    if (origin === 'unhandledRejection') reportRejection('exception', error)
    else report(error)
  })

  // Rejections have no monitor event, and a listener would count as handling them.
  const emit = process.emit
  process.emit = function (this: unknown, ...args: unknown[]): unknown {
    if (args[0] === 'unhandledRejection') reportRejection('rejection', args[1])
    return Reflect.apply(emit, this, args)
  } as typeof process.emit
}

function standsForNonError(error: unknown): boolean {
  return error instanceof Error && 'code' in error && error.code === 'ERR_UNHANDLED_REJECTION'
}
