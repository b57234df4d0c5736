const warned = new Set<string>()

/** Once for each topic, so that a broken set-up does not flood the application's log. */
export function warnOnce(topic: string, message: string): void {
  if (warned.has(topic)) return
  warned.add(topic)
  console.error(`darn: ${message}`)
}
