import type { Dialect } from './dialect.js'
import { headedDialect } from './headed.js'

// at com.example.Slot.<init>(Slot.java:27) ~[app.jar:1.2]
// at java.base/java.util.ArrayList.forEach(ArrayList.java:1511)
// at com.example.Tax$$Lambda$412/0x0000000800d3a440.accept(Unknown Source)
const FRAME = /^at ([^\s(]+)\(([^:()]*)(?::(\d+))?\)(?: ~?\[.*\])?$/

export const java: Dialect = headedDialect((text) => {
  const [, call, source = '', line] = FRAME.exec(text) ?? []
  if (!call) return undefined
  const withoutAddress = call.replace(/\/(?:0x[\da-f]+|\d+)\./, '.')
  const method = withoutAddress.slice(withoutAddress.lastIndexOf('/') + 1)
  const names = method.split('.')
  const fileName = source.includes('.') ? source : `${names.at(-2)?.split('$')[0]}.java`
  return {
    language: 'java',
    file: [...names.slice(0, -2), fileName].join('/'),
    function: method,
    line: line === undefined ? undefined : Number(line),
  }
})
