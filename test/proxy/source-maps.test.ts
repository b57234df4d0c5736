import { SourceMapGenerator } from 'source-map'
import t from 'tap'
import { behindProxy, placeOf, serve } from './support.js'

/** Maps 1:11 to `line`:22, counting as browsers do. */
function mapTo(source, line = 18) {
  const map = new SourceMapGenerator()
  map.addMapping({ source, generated: { line: 1, column: 10 }, original: { line, column: 21 } })
  map.addMapping({ source, generated: { line: 1, column: 11 }, original: { line: 999, column: 0 } })
  return map.toString()
}

const linking = (link) => [200, {}, `code()\n//# sourceMappingURL=${link}\n`]
const inline = (map) => linking(`data:application/json;base64,${Buffer.from(map).toString('base64')}`)

async function report(proxy, stack) {
  const body = JSON.stringify({ type: 'TypeError', message: 'no', stack, page: `${proxy.url}/cart` })
  await proxy.send('/__darn/error', { body })
  return proxy.events.at(-1)
}

const placeFor = async (proxy, path) => placeOf(await report(proxy, `    at total (${proxy.url}${path}:1:11)`))

t.test("every browser's frames lead to the original place", async (t) => {
  const proxy = await behindProxy(t, { '/src/cart/Total.tsx': inline(mapTo('Total.tsx')) })
  const place = `${proxy.url}/src/cart/Total.tsx?v=2:1:11`
  const library = `${proxy.url}/@vite/client:3:4`
  const stacks = [
    `TypeError\n    at Array.map (<anonymous>)\n    at ${library}\n    at async Cart.total [as sum] (${place})`,
    `TypeError\n    at eval (eval at run (${library}), <anonymous>:1:1)\n    at async ${place}`,
    `@${proxy.url}/a.js line 2 > eval:1:1\nrun@${library}\nasync*total/<@${place}\n`,
    `map@[native code]\n${library}\nmodule code@${place}`,
    place,
  ]
  for (const stack of stacks) t.equal(placeOf(await report(proxy, stack)), 'src/cart/Total.tsx:18:22', stack)
})

t.test('maps may be linked, and name their sources in many ways', async (t) => {
  const routes = { '/js/app.js': linking('../maps/app.js.map') }
  const proxy = await behindProxy(t, routes)
  const sources = {
    '../src/my cart.ts': 'src/my cart.ts',
    'webpack://shop/./src/cart.ts?1a2b': 'src/cart.ts',
    'turbopack:///[project]/app/[id]/page.tsx': 'app/[id]/page.tsx',
    'file:///srv/shop/cart.ts': '/srv/shop/cart.ts',
    '../@fs/srv/shop/cart.ts': '/srv/shop/cart.ts',
  }
  for (const [source, file] of Object.entries(sources)) {
    routes['/maps/app.js.map'] = [200, {}, mapTo(source)]
    t.equal(await placeFor(proxy, '/js/app.js'), `${file}:18:22`)
  }
  routes['/named.js'] = [200, { SourceMap: '/named.map' }, 'code()']
  routes['/named.map'] = [200, {}, mapTo('named.ts')]
  t.equal(await placeFor(proxy, '/named.js'), 'named.ts:18:22')
})

t.test('old and new code each keep their own map across a hot update', async (t) => {
  const routes = { '/a.ts': inline(mapTo('a.ts', 5)) }
  const proxy = await behindProxy(t, routes)
  const [old, fresh] = ['/a.ts?t=1700000000000', '/a.ts?t=1700000000001']
  for (const path of ['/a.ts', old]) t.equal(await placeFor(proxy, path), 'a.ts:5:22')
  routes['/a.ts'] = inline(mapTo('a.ts', 9))
  for (const path of ['/a.ts', fresh]) t.equal(await placeFor(proxy, path), 'a.ts:9:22')
  t.equal(await placeFor(proxy, old), 'a.ts:5:22')

  const later = Array.from({ length: 150 }, (_, index) => `/a.ts?t=${1800000000000 + index}`)
  await Promise.all(later.map((path) => placeFor(proxy, path)))
  t.same([...new Set(proxy.events.slice(-150).map(placeOf))], ['a.ts:9:22'], 'also while the cache overflows')
  t.equal(await placeFor(proxy, old), 'a.ts:9:22', 'the oldest map is gone')
})

t.test('a missing or broken map leaves the frame as it was', async (t) => {
  const routes = {
    '/none.js': [200, {}, 'code()'],
    '/missing.js': linking('missing.js.map'),
    '/not-json.js': inline('{'),
    '/bad-mappings.js': inline('{"version":3,"sources":["a.ts"],"names":[],"mappings":"!!"}'),
    '/uncovered.js': inline('{"version":3,"sources":["a.ts"],"names":[],"mappings":";AAAA"}'),
  }
  const proxy = await behindProxy(t, routes)
  for (const path of Object.keys(routes)) t.equal(await placeFor(proxy, path), `${proxy.url}${path}:1:11`)
  t.equal((await proxy.entries()).length, 5, 'looking for maps reports nothing of its own')
})

t.test('only the target is asked, and only for scripts and maps', async (t) => {
  const other = await serve(t, {})
  const routes = { '/linked.js': linking(`${other.url}/a.map`), '/moved.js': [302, { location: `${other.url}/a.js` }] }
  const proxy = await behindProxy(t, routes)
  const asked = []
  proxy.target.server.on('request', ({ url }) => asked.push(url))
  await report(proxy, `    at ${other.url}/a.js:1:11`)
  for (const path of ['/linked.js', '/moved.js', '/sign-out']) await placeFor(proxy, path)
  t.same(asked, ['/linked.js', '/a.map', '/moved.js'])
  t.equal(other.sockets.length, 0)
})
