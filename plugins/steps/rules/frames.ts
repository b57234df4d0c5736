import type { Fault, TriageVerdict } from 'darn/plugin'
import { allMinified } from './minified.js'

/** A development build serves the application's modules under this scheme as well as webpack's own. */
const WEBPACK_MODULE = 'webpack-internal:'
// example.com of cdn.example.com, example.co.uk of www.example.co.uk
const SITE = /(?:^|\.)([^.]+\.(?:(?:com?|org|net|ac|gov|edu)\.[a-z]{2}|[^.]+))$/

export function judgeFrames({ frames, stack, event }: Fault): TriageVerdict | undefined {
  const own = frames.filter(({ owner }) => owner === 'application')
  if (own.length > 0) {
    if (!allMinified(own)) return undefined
    const message = `Every one of the application's frames is minified, starting in ${own[0]?.file}.`
    return { reason: 'unfixable_no_sourcemap', confidence: 'high', message }
  }

  const foreign = frames.find(({ owner }) => owner === 'third_party')
  if (foreign) {
    const message = `No frame is the application's; the error comes from ${foreign.file}.`
    // The page's own site may serve its scripts from an origin that nobody has listed yet.
    const site = siteOf(event.context?.url ?? '')
    const mayBeOwn = site !== undefined && frames.some(({ file }) => siteOf(file) === site)
    return { reason: 'unfixable_third_party', confidence: mayBeOwn ? 'low' : 'high', message }
  }

  // An application may be installed like a library, and a library may fail later on what the application gave it.
  if (frames.some(({ owner, file }) => owner === 'library' || file.startsWith(WEBPACK_MODULE))) {
    const message = 'Every frame is in a library or in the runtime.'
    return { reason: 'unfixable_no_app_frames', confidence: 'low', message }
  }
  if (frames.length > 0) {
    const message = 'Every frame is in the runtime.'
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

function siteOf(url: string): string | undefined {
  const host = URL.canParse(url) ? new URL(url).hostname : ''
  return SITE.exec(host)?.[1]
}
