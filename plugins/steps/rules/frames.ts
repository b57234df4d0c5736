import type { Fault, TriageVerdict } from 'darn/plugin'
import { allMinified } from './minified.js'

/** A development build serves the application's modules under this scheme as well as webpack's own. */
const WEBPACK_MODULE = 'webpack-internal:'

export function judgeFrames({ frames, stack }: Fault): TriageVerdict | undefined {
  const own = frames.filter(({ owner }) => owner === 'application')
  if (own.length > 0) {
    if (!allMinified(own)) return undefined
    const message = `Every one of the application's frames is minified, starting in ${own[0]?.file}.`
    return { reason: 'unfixable_no_sourcemap', confidence: 'high', message }
  }

  const foreign = frames.find(({ owner }) => owner === 'third_party')
  if (foreign) {
    const message = `No frame is the application's; the error comes from ${foreign.file}.`
    return { reason: 'unfixable_third_party', confidence: 'high', message }
  }

  if (frames.length > 0) {
    // Outside JavaScript, an application is often installed just like a library.
    const mayBeOwn = frames.some(
      ({ owner, language, file }) =>
        (owner === 'library' && language !== 'javascript') || file.startsWith(WEBPACK_MODULE),
    )
    const message = 'Every frame is in the runtime or in a library.'
    return { reason: 'unfixable_no_app_frames', confidence: mayBeOwn ? 'low' : 'high', message }
  }
  // A stack in a format that Darn cannot read may well have the application's frames.
  const mayHaveFrames = /\.[a-z]{1,5}(?::|\(|:line )\d/.test(stack.slice(stack.indexOf('\n') + 1 || stack.length))
  return {
    reason: 'unfixable_no_app_frames',
    confidence: mayHaveFrames ? 'low' : 'high',
    message: 'The error has no stack.',
  }
}
