/** Returns a function from a stream's chunks to its text. The stream is UTF-8, unless its BOM says UTF-16. */
export function streamDecoder(): (bytes: Uint8Array) => string {
  let decoder: InstanceType<typeof TextDecoder> | undefined
  let firstBytes: Uint8Array = new Uint8Array()
  return (bytes) => {
    if (decoder) return decoder.decode(bytes, { stream: true })
    firstBytes = Buffer.concat([firstBytes, bytes])
    if (firstBytes.length < 2) return ''
    decoder = new TextDecoder(encodingOf(firstBytes))
    return decoder.decode(firstBytes, { stream: true })
  }
}

function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le'
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8'
}
