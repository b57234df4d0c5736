import { XMLParser, XMLValidator } from 'fast-xml-parser'

export interface XmlElement {
  tag: string
  attributes: Record<string, string | undefined>
  children: XmlElement[]
  text: string
}

/** The parser's ordered form: the content under the tag's name, and the attributes under `:@`. */
type ParsedNode = Record<string, unknown>

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  cdataPropName: '#cdata',
  parseTagValue: false,
  trimValues: false,
  ignoreDeclaration: true,
  ignorePiTags: true,
  // Entities that a document defines can expand without limit. `decode` knows only XML's own.
  processEntities: false,
})

const ENTITY = /&(?:(lt|gt|amp|quot|apos)|#(\d{1,7}|x[\da-fA-F]{1,6}));/g
const CHARACTERS: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" }
const MAX_CODE_POINT = 0x10ffff

/** The root element. Undefined if the document is broken, or nested beyond the parser's limit. */
export function parseXml(xml: string): XmlElement | undefined {
  try {
    return XMLValidator.validate(xml) === true ? elementsIn(parser.parse(xml))[0] : undefined
  } catch {
    return undefined
  }
}

function elementsIn(nodes: ParsedNode[]): XmlElement[] {
  return nodes.flatMap(({ ':@': attributes = {}, ...node }) => {
    const [tag = '#'] = Object.keys(node)
    if (tag.startsWith('#')) return []
    const content = node[tag] as ParsedNode[]
    const decoded = Object.entries(attributes as Record<string, string>).map(([key, value]) => [key, decode(value)])
    const text = content.map(textOf).join('')
    return [{ tag, attributes: Object.fromEntries(decoded), children: elementsIn(content), text }]
  })
}

function textOf(node: ParsedNode): string {
  const [literal] = (node['#cdata'] ?? []) as ParsedNode[]
  return literal ? String(literal['#text'] ?? '') : decode(String(node['#text'] ?? ''))
}

function decode(text: string): string {
  return text.replace(ENTITY, (entity, name?: string, code?: string) => {
    if (name) return CHARACTERS[name] ?? entity
    const point = Number(`0${code}`)
    return point <= MAX_CODE_POINT ? String.fromCodePoint(point) : entity
  })
}
