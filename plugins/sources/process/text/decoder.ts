import { StringDecoder } from 'node:string_decoder'

/** Returns a function from a stream's chunks to its text. The stream is UTF-8, unless its BOM says UTF-16. */
export function streamDecoder(): (bytes: Uint8Array) => string {
  let decode: ((bytes: Uint8Array) => string) | undefined
  let firstBytes: Uint8Array = new Uint8Array()
  return (bytes) => {
    if (decode) return decode(bytes)
    firstBytes = Buffer.concat([firstBytes, bytes])
    if (firstBytes.length < 2) return ''
    decode = decoderFor(firstBytes)
    return decode(firstBytes)
  }
}

function decoderFor([first, second]: Uint8Array): (bytes: Uint8Array) => string {
  const encoding = first === 0xff && second === 0xfe ? 'utf-16le' : first === 0xfe && second === 0xff && 'utf-16be'
  if (encoding) {
    const decoder = new TextDecoder(encoding)
    return (bytes) => decoder.decode(bytes, { stream: true })
  }
  // For a stream of UTF-8 this is faster than TextDecoder.
  const decoder = new StringDecoder('utf8')
  return (bytes) => decoder.write(bytes as Buffer)
}
