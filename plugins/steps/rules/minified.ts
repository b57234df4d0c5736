import type { Frame } from 'darn/plugin'

/** Nobody writes lines this long. */
const MINIFIED_COLUMN = 500
// t, a.b, Za/<, or no name
const MANGLED_NAME = /(?:^|[.\s])[\w$]{1,2}(?:\/?<)*$|^$/
// main.3f9a1c7e.js, index-Dk3v9QxA.js
const HASHED_BUNDLE = /[.-](?=[A-Za-z_]{0,19}\d)\w{8,20}(?:\.chunk)?\.m?js(?:$|\?)/

export function allMinified(frames: Frame[]): boolean {
  const bundles = new Set(frames.filter(isPlainlyMinified).map(({ file }) => file))
  // A long line has a start too. A readable name, though, may be in code that was only appended to the bundle.
  return frames.every(
    (frame) => isPlainlyMinified(frame) || (bundles.has(frame.file) && MANGLED_NAME.test(frame.function)),
  )
}

function isPlainlyMinified({ language, file, function: name, line = 0, column = 0 }: Frame): boolean {
  if (language !== 'javascript') return false
  if (column >= MINIFIED_COLUMN || /\.min\.[cm]?js(?:$|\?)/.test(file)) return true
  return MANGLED_NAME.test(name) && line <= 3 && (column >= 150 || (name !== '' && HASHED_BUNDLE.test(file)))
}
