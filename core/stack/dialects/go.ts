import type { Dialect, PrintedError } from './dialect.js'

// panic: runtime error: index out of range [3] with length 3 [recovered]
// 2025/03/01 12:00:00 http: panic serving 127.0.0.1:5012: assignment to entry in nil map
const HEADING = /(?:^|\s)(panic|fatal error)(?: serving \S+)?: (.*)/
// example.com/depot/stock.(*Service).Reserve(0xc0001a4120, 0x0)
//     /src/depot/stock/service.go:112 +0x52
const LOCATION = /^(\S.*\.(?:go|s)):(\d+)(?: \+0x[\da-f]+.*)?$/

export const go: Dialect = (lines) => {
  const errors: PrintedError[] = []
  let current: PrintedError | undefined
  let inOtherGoroutine = false
  let previous = ''
  for (const line of lines.map((each) => each.trim())) {
    const [, type, message = ''] = HEADING.exec(line) ?? []
    const [, file, number] = LOCATION.exec(line) ?? []
    if (type) {
      current = { type, message: message.replace(/ \[recovered[^\]]*\]$/, ''), frames: [] }
      errors.push(current)
      inOtherGoroutine = false
    } else if (/^goroutine \d+ /.test(line)) {
      inOtherGoroutine = Boolean(current?.frames.length)
    } else if (file && !inOtherGoroutine && !previous.startsWith('created by ')) {
      if (!current) errors.push((current = { type: '', message: '', frames: [] }))
      const name = previous.endsWith(')') ? previous.slice(0, previous.lastIndexOf('(')) : previous
      // What stands above the call to panic is the deferred function that caught and printed it.
      if (name === 'panic') current.frames = []
      else current.frames.push({ language: 'go', file, function: name, line: Number(number) })
    }
    previous = line
  }
  return errors.filter(({ frames }) => frames.length > 0)
}
