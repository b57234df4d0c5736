import { findProduct } from './catalog.js'
import { shippingFor } from './shipping.js'

export function checkout({ items = [] }) {
  const lines = items.map(({ sku, quantity }) => ({ product: findProduct(sku), quantity }))
  if (lines.some(({ product }) => !product)) return { status: 422, body: { error: 'unknown product' } }

  const goods = lines.reduce((sum, { product, quantity }) => sum + product.price * quantity, 0)
  const shipping = shippingFor(lines)
  return { status: 200, body: { goods, shipping, total: goods + shipping } }
}
