import type { Dialect, PrintedError } from './dialect.js'

// /app/greeter.rb:3:in `greet': undefined method `upcase' for nil (NoMethodError)
//     from run.rb:4:in 'Array#each'
const FRAME = /^(?:from )?(\S+?):(\d+):in [`']([^']*)'(?:: (.*))?$/
const TYPE_AT_END = / \(([A-Z][\w:]*)\)$/
// NoMethodError (undefined method `upcase' for nil):
const RAILS_HEADING = /^([A-Z][\w:]*) \((.*)\):$/

export const ruby: Dialect = (lines) => {
  const errors: PrintedError[] = []
  let current: PrintedError | undefined
  for (const line of lines.map((each) => each.trim())) {
    const [, railsType, railsMessage = ''] = RAILS_HEADING.exec(line) ?? []
    if (railsType) errors.push((current = { type: railsType, message: railsMessage, frames: [] }))
    const [, file, number, name = '', heading] = FRAME.exec(line) ?? []
    if (!file) continue
    if (!current || heading !== undefined) {
      const type = TYPE_AT_END.exec(heading ?? '')?.[1] ?? ''
      errors.push((current = { type, message: heading?.replace(TYPE_AT_END, '') ?? '', frames: [] }))
    }
    current.frames.push({ language: 'ruby', file, function: name, line: Number(number) })
  }
  return errors.filter(({ frames }) => frames.length > 0)
}
