// Prices are in cents.
export const products = [
  { sku: 'mug', name: 'Enamel mug', price: 1400, parcel: { grams: 320 } },
  { sku: 'socks', name: 'Wool socks', price: 1900, parcel: { grams: 110 } },
  { sku: 'gift-card', name: 'Gift card, sent by email', price: 2500 },
]

export const findProduct = (sku) => products.find((product) => product.sku === sku)
