// Raw text is UTF-8 with one character for each byte. Searches work on it as on any string, so only the few lines that
// are looked at need decoding. Decoding everything takes a quarter more time.

export const toRaw = (text: string): string => Buffer.from(text).toString('latin1')

export const fromRaw = (raw: string): string => (/[\x80-\xff]/.test(raw) ? Buffer.from(raw, 'latin1').toString() : raw)

type Read = (bytes: Uint8Array) => string

/** Returns a function from a stream's chunks to its raw text. The stream is UTF-8, unless its BOM says UTF-16. */
export function rawReader(): Read {
  let read: Read | undefined
  let firstBytes: Uint8Array = new Uint8Array()
  return (bytes) => {
    if (read) return read(bytes)
    firstBytes = Buffer.concat([firstBytes, bytes])
    if (firstBytes.length < 2) return ''
    read = readerFor(firstBytes)
    return read(firstBytes)
  }
}

function readerFor([first, second]: Uint8Array): Read {
  const utf16 = first === 0xff && second === 0xfe ? 'utf-16le' : first === 0xfe && second === 0xff && 'utf-16be'
  if (!utf16) return ({ buffer, byteOffset, length }) => Buffer.from(buffer, byteOffset, length).toString('latin1')
  const decoder = new TextDecoder(utf16)
  return (bytes) => toRaw(decoder.decode(bytes, { stream: true }))
}
