const MAX_FRAMES = 50
const MAX_LINE_LENGTH = 2000

/** Both count from 1. */
export interface Position {
  line: number
  column: number
}

export interface Frame {
  name: string
  file: string
  position?: Position
}

const FORMS = [
  // V8:  at async Cart.total (http://localhost:5173/src/cart.ts?t=17:4:34)
  /^at (?<name>.+?) \((?<place>.*)\)$/,
  // V8:  at http://localhost:5173/src/main.ts:7:1
  /^at (?:async )?(?<place>\S+:\d+:\d+)$/,
  // Safari, for a function without a name:  http://localhost:5173/@vite/client:2:5
  /^(?<place>(?:blob:)?[a-z-]+:\/\/\S+:\d+:\d+)$/,
  // Firefox and Safari:  total@http://localhost:5173/src/cart.ts:4:34
  /^(?<name>[^@]*)@(?<place>.+:\d+:\d+|\[native code\])$/,
]

/** Code that was evaluated from a string, in V8's and in Firefox's words. */
const EVALUATED = /^eval at | line \d+ > /

export function parseFrames(stack: string): Frame[] {
  const frames: Frame[] = []
  for (const line of stack.split('\n')) {
    const frame = line.length > MAX_LINE_LENGTH ? undefined : parseFrame(line.trim())
    if (frame && frames.push(frame) === MAX_FRAMES) break
  }
  return frames
}

function parseFrame(text: string): Frame | undefined {
  const { name = '', place } = FORMS.map((form) => form.exec(text)).find(Boolean)?.groups ?? {}
  if (!place) return undefined
  const [, file, line, column] = /^(.*):(\d+):(\d+)$/.exec(place) ?? []
  if (!file || EVALUATED.test(place)) return { name, file: '<anonymous>' }
  return { name, file, position: { line: Number(line), column: Number(column) } }
}

/** Always in V8's form, the only one in which a file may be a relative path. */
export function formatFrame({ name, file, position }: Frame): string {
  const place = position ? `${file}:${position.line}:${position.column}` : file
  return name ? `    at ${name} (${place})` : `    at ${place}`
}
