import { hash } from 'node:crypto'
import t from 'tap'
import { createServer as createVite } from 'vite'
import { launchBrowser, openPage } from '../support/browser.js'
import { scratch, writeFiles } from '../support/files.js'
import { needs } from '../support/programs.js'
import { behindProxy, HTML, placeOf, proxyTo, SOURCES, until } from './support.js'

const total = (label, gap = '') => `interface Cart {
  lines: number[]
}
${gap}
export const label: string = '${label}'
export function total(cart: Cart): number {
  return cart.lines.length
}
`

const MAIN = `import * as first from './cart/Total'
let cart = first
const button = document.querySelector('button')!
button.textContent = cart.label
button.onclick = () => cart.total({} as never)
import.meta.hot.accept('./cart/Total', (next) => {
  cart = next
  button.textContent = cart.label
})
`

t.test('in Chromium', needs('chromium'), async (t) => {
  const browser = await launchBrowser(t)

  await t.test('a Vite application reloads hot, and its errors point at the source', async (t) => {
    const root = scratch({
      'index.html': '<!doctype html><button></button><script type="module" src="/src/main.ts"></script>',
      'src/main.ts': MAIN,
      'src/cart/Total.tsx': total('before'),
    })
    const vite = await createVite({
      root,
      configFile: false,
      logLevel: 'silent',
      server: { host: '127.0.0.1', port: 0 },
    })
    t.teardown(() => vite.close())
    await vite.listen()
    const proxy = await proxyTo(t, vite.resolvedUrls.local[0])
    const page = await openPage(t, browser, `${proxy.url}/checkout`)

    await page.click('text=before')
    await until(() => proxy.events.length === 1 && proxy.traffic().some(({ status }) => status === 101))
    t.has(proxy.events[0], {
      source: 'browser:js',
      error: { type: 'TypeError', message: "Cannot read properties of undefined (reading 'length')" },
      context: { url: `${proxy.url}/checkout` },
    })
    t.equal(placeOf(proxy.events[0]), 'src/cart/Total.tsx:7:21')

    await page.evaluate('window.sameDocument = true')
    writeFiles(root, { 'src/cart/Total.tsx': total('after', '\n\n\n') })
    await page.click('text=after')
    await until(() => proxy.events.length === 2)
    t.equal(await page.evaluate('window.sameDocument'), true)
    t.equal(placeOf(proxy.events[1]), 'src/cart/Total.tsx:10:21')
    t.equal((await proxy.send('/', { headers: { host: 'other.example' } })).status, 403, "Vite's host check holds")
  })

  await t.test('whatever is thrown or rejected is reported', async (t) => {
    const scripts = {
      "throw 'sold out'": 'UncaughtException: sold out',
      'Promise.reject({ code: 7 })': 'UnhandledRejection: {"code":7}',
      'Promise.reject()': 'UnhandledRejection: undefined',
      'Promise.reject({ get message() { throw 1 } })': 'UnhandledRejection: a value that cannot be shown',
      "Promise.reject(new RangeError('far'))": 'RangeError: far',
      "class OutOfStock extends Error {}; throw new OutOfStock('mugs')": 'OutOfStock: mugs',
      "throw new Error('two\\n    at lines (a.js:1:1)')": 'Error: two\n    at lines (a.js:1:1)',
    }
    const tags = Object.keys(scripts).map((code) => `<script>${code}</script>`)
    const proxy = await behindProxy(t, {
      '/': [200, HTML, `<script>fetch = undefined</script>${tags.join('\n')}<script src="/typo.js"></script>`],
      '/typo.js': [200, {}, '\nlet = = 1'],
    })
    await openPage(t, browser, proxy.url)
    await until(() => proxy.events.length === 8)
    const [typo] = proxy.events.filter(({ error }) => error.type === 'SyntaxError')
    const others = proxy.events.filter((event) => event !== typo).map(({ error }) => `${error.type}: ${error.message}`)
    t.same(others.sort(), Object.values(scripts).sort())
    t.equal(placeOf(typo), `${proxy.url}/typo.js:2:7`)
    t.match(placeOf(proxy.events.find(({ error }) => error.type === 'Error')), `${proxy.url}/:7:`)
  })

  await t.test('__devtool.log takes any data', async (t) => {
    const proxy = await behindProxy(t, { '/': [200, HTML, '<p>'] })
    const page = await openPage(t, browser, proxy.url)
    await page.evaluate(`{
      const cart = { total: 5n }
      cart.self = cart
      __devtool.log('odd cart', 'warn', cart)
      __devtool.log(new TypeError('no price'), 'error', 'x'.repeat(1e6))
      __devtool.log('opened')
    }`)
    const logs = () => proxy.traffic().filter(({ type }) => type === 'custom')
    await until(() => logs().length === 3)
    t.same(logs().find(({ message }) => message === 'odd cart').details.data, { total: '5', self: '[circular]' })
    t.same((await proxy.entries()).sort(), [
      '[browser:custom] error Logged error: TypeError: no price',
      '[browser:custom] warning Logged warning: odd cart',
    ])
  })

  await t.test('an error loop neither floods nor hides another error', async (t) => {
    const proxy = await behindProxy(t, { '/': [200, HTML, '<p>'] })
    const page = await openPage(t, browser, proxy.url)
    await page.evaluate(`{
      for (let count = 0; count < 500; count++) reportError('again')
      for (let count = 0; count < 500; count++) reportError('number ' + count)
    }`)
    await until(() => proxy.events.length >= 100)
    await page.evaluate("fetch('/')")
    t.equal((await proxy.entries()).length, 100)
    t.equal(proxy.events.filter(({ error }) => error.message === 'again').length, 10)
  })

  await t.test("the script's own trouble never reaches the page", async (t) => {
    const broken = { name: 'broken', instance: { watchTraffic: () => ({ pageScript: 'send("a", 1n); throw 1' }) } }
    const html = "<script>window.seen = []; onerror = onunhandledrejection = (event) => seen.push('' + event)</script>"
    const proxy = await behindProxy(t, { '/': [200, HTML, html] }, { sources: [broken, ...SOURCES] })
    const page = await openPage(t, browser, proxy.url)
    await page.route('**/__darn/log', (route) => route.abort())
    await Promise.all([page.waitForEvent('requestfailed'), page.evaluate("__devtool.log('lost', 'error')")])
    t.same(await page.evaluate('new Promise((done) => setTimeout(() => done(seen), 100))'), [])
    t.same(await proxy.entries(), [])
  })

  await t.test('strict policies let reports out, and still block the rest', async (t) => {
    const code = "throw new Error('allowed')"
    const digest = `'sha256-${hash('sha256', code, 'base64')}'`
    const body = `<body><script nonce="abc">${code}</script><script src="/blocked.js"></script>`
    const policies = [
      "default-src 'none'; script-src 'nonce-abc'",
      `default-src ${digest}`,
      `script-src ${digest} 'strict-dynamic'; connect-src 'none'; require-trusted-types-for 'script'`,
      "default-src 'unsafe-inline'",
    ]
    for (const policy of policies) {
      const pages = {
        header: [200, { ...HTML, 'content-security-policy': policy }, `<!doctype html>${body}`],
        meta: [200, HTML, `<!doctype html><meta http-equiv="Content-Security-Policy" content="${policy}">${body}`],
      }
      for (const [place, answer] of Object.entries(pages)) {
        const proxy = await behindProxy(t, { '/': answer })
        const page = await openPage(t, browser, proxy.url)
        await until(() => proxy.events.length > 0)
        t.equal(
          await page.evaluate(() =>
            fetch('/blocked').then(
              () => 'sent',
              () => 'blocked',
            ),
          ),
          'blocked',
        )
        t.same(await proxy.entries(), ['[browser:js] error Error: allowed'], `${place}: ${policy}`)
      }
    }
  })

  await t.test('a page keeps its charset and its mode, and a fragment its text', async (t) => {
    const html = Buffer.from('<!doctype html><link><meta charset="koi8-r"><p>\xC4\xC1', 'latin1')
    const proxy = await behindProxy(t, { '/': [200, { ...HTML, 'cache-control': 'max-age=600' }, html] })
    const page = await openPage(t, browser, proxy.url)
    t.same(await page.evaluate('[document.body.innerText, document.compatMode, typeof __devtool]'), [
      'да',
      'CSS1Compat',
      'object',
    ])
    t.notMatch(await page.evaluate("fetch('/').then((answer) => answer.text())"), /__darn/)
  })
})
