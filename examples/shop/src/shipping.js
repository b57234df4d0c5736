const BANDS = [
  { upToGrams: 500, price: 390 },
  { upToGrams: 2000, price: 590 },
  { upToGrams: Infinity, price: 990 },
]

function weightOf(lines) {
  const shipped = lines.filter(({ product }) => product.parcel)
  return shipped.reduce((grams, { product, quantity }) => grams + product.parcel.grams * quantity, 0)
}

export function shippingFor(lines) {
  const weight = weightOf(lines)
  if (weight === 0) return 0
  return BANDS.find((band) => weight <= band.upToGrams).price
}
