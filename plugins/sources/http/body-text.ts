import { createRequire } from 'node:module'
import { stripVTControlCharacters } from 'node:util'
import type * as HtmlToText from 'html-to-text'

const MESSAGE_KEYS = ['message', 'error', 'detail', 'error_description']
const MAX_JSON_DEPTH = 6
const MAX_LENGTH = 1000

const BLOCKS = [
  'h1',
  'h2',
  'h3',
  'h4',
  'h5',
  'h6',
  'blockquote',
  'ul',
  'ol',
  'li',
  'table',
  'tr',
  'td',
  'th',
  'hr',
  'title',
]

/** What an error's body says, on one line. Empty if it says nothing. */
export function bodyText(body: string, contentType = ''): string {
  if (/^(?:image|audio|video|font)\//i.test(contentType) || body.includes('\0')) return ''
  const isHtml = /html/i.test(contentType) || /^\s*<(?:!doctype html|html)/i.test(body)
  // Frameworks label any string as HTML, so JSON is known by its content.
  const text = jsonText(body) ?? (isHtml ? htmlText(body) : body)
  const line = stripVTControlCharacters(text)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
  if (line.length <= MAX_LENGTH) return line
  // Between words if possible, since half a secret would escape masking.
  const space = line.lastIndexOf(' ', MAX_LENGTH)
  return `${line.slice(0, space > 0 ? space : MAX_LENGTH).toWellFormed()}…`
}

function jsonText(body: string): string | undefined {
  let value: unknown
  try {
    value = JSON.parse(body)
  } catch {
    return messageInCutJson(body)
  }
  if (typeof value === 'string') return value
  if (typeof value !== 'object') return body
  return value === null || Object.keys(value).length === 0 ? '' : (messageIn(value, MAX_JSON_DEPTH) ?? body)
}

function messageIn(value: unknown, depth: number): string | undefined {
  if (typeof value !== 'object' || value === null || depth === 0) return undefined
  const named = MESSAGE_KEYS.flatMap((key) => (value as Record<string, unknown>)[key])
  for (const each of named) {
    const message = typeof each === 'string' ? each.trim() : messageIn(each, depth - 1)
    if (message) return message
  }
  for (const [key, each] of Object.entries(value)) {
    const message = MESSAGE_KEYS.includes(key) ? undefined : messageIn(each, depth - 1)
    if (message) return message
  }
  return undefined
}

/** A debug answer with a long trace is cut by the proxy's limit, but usually starts with its message. */
function messageInCutJson(body: string): string | undefined {
  if (!/^\s*[[{]/.test(body)) return undefined
  for (const key of MESSAGE_KEYS) {
    const [, literal] =
      new RegExp(String.raw`"${key}"\s*:\s*("(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})+")`).exec(body) ?? []
    if (literal) return JSON.parse(literal)
  }
  return undefined
}

let convertHtml: ((html: string) => string) | undefined

function htmlText(html: string): string {
  // Loaded on first use, and synchronously so that events keep their order.
  convertHtml ??= (createRequire(import.meta.url)('html-to-text') as typeof HtmlToText).compile({
    wordwrap: false,
    limits: { maxDepth: 100, ellipsis: '' },
    selectors: [
      { selector: 'a', format: 'inline' },
      ...['img', 'script', 'style'].map((selector) => ({ selector, format: 'skip' })),
      // The default formats would add capitals, bullets and rules.
      ...BLOCKS.map((selector) => ({ selector, format: 'block' })),
    ],
  })
  try {
    return convertHtml(html)
  } catch {
    // Thousands of unclosed tags overflow its stack. The status is still worth reporting.
    return ''
  }
}
