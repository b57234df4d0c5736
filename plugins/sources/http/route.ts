const IDS = [
  /^\d+$/,
  // A UUID, a hash or an ObjectId
  /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$|^(?=.*\d)[\da-f]{7,}$/i,
  // 2025-03-01, ORD-1042, user_42; but not v2, oauth2 or sha-256
  /^\d{4}-\d\d-\d\d|^(?!sha-|utf-)[a-z]+[_-]\d{2,}$/i,
  // cus_NffrFeUfNV2Hib, a ULID or a nanoid; but not a long name with a version, such as createCheckoutV2
  /^(?=.*\d[a-z]|.*\d{3})(?=.*[a-z\d]{10})[\w-]{14,}$/i,
  /^[^@]+(?:@|%40).+\./,
]

/** `/orders/42/items` as `/orders/:id/items`, so that one broken route is one incident. */
export function routeOf(path: string): string {
  return path.split('/').map(generalised).join('/')
}

function generalised(segment: string): string {
  const [extension = ''] = /\.[a-z]{2,4}$/i.exec(segment) ?? []
  const stem = segment.slice(0, segment.length - extension.length)
  if (segment.length > 200 || isId(segment)) return ':id'
  return isId(stem) ? `:id${extension}` : segment
}

const isId = (text: string): boolean => IDS.some((pattern) => pattern.test(text))
