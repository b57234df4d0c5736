import type { Fault, Frame, TriageVerdict } from 'darn/plugin'

/** Nobody writes lines this long. */
const MINIFIED_COLUMN = 500

export function judgeFrames({ frames, stack }: Fault): TriageVerdict | undefined {
  const own = frames.filter(({ owner }) => owner === 'application')
  if (own.length > 0) {
    if (!own.every(isMinified)) return undefined
    const message = `Every one of the application's frames is minified, starting in ${own[0]?.file}.`
    return { reason: 'unfixable_no_sourcemap', confidence: 'high', message }
  }

  const foreign = frames.find(({ owner }) => owner === 'third_party')
  if (foreign) {
    const message = `No frame is the application's; the error comes from ${foreign.file}.`
    return { reason: 'unfixable_third_party', confidence: 'high', message }
  }

  if (frames.length > 0) {
    const message = 'Every frame is in the runtime or in a library.'
    return { reason: 'unfixable_no_app_frames', confidence: 'high', message }
  }
  // A stack in a format that Darn cannot read may well have the application's frames.
  const mayHaveFrames = /\.[a-z]{1,5}(?::|\(|:line )\d/.test(stack.slice(stack.indexOf('\n') + 1 || stack.length))
  return {
    reason: 'unfixable_no_app_frames',
    confidence: mayHaveFrames ? 'low' : 'high',
    message: 'The error has no stack.',
  }
}

function isMinified({ language, file, function: name, line = 0, column = 0 }: Frame): boolean {
  if (language !== 'javascript') return false
  if (column >= MINIFIED_COLUMN || /\.min\.[cm]?js(?:$|\?)/.test(file)) return true
  const mangled = /(?:^|[.\s])[\w$]{1,2}(?:\/?<)*$|^$/.test(name)
  return mangled && line <= 3 && column >= 150
}
