import { products } from './catalog.js'
import { checkout } from './checkout.js'

export function route(method, path, body) {
  if (method === 'GET' && path === '/products') return { status: 200, body: products }
  if (method === 'POST' && path === '/checkout') return checkout(body ?? {})
  return { status: 404, body: { error: 'not found' } }
}
