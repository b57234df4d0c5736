import fc from 'fast-check'
import t from 'tap'
import { toFault } from '../../core/ingest/event.js'
import { assertsResult } from '../../core/proof/assertions.js'
import { readEdit } from '../../core/proof/cover-up/edit.js'
import { findCoverUp } from '../../core/proof/cover-up/index.js'
import { lex } from '../../core/proof/source-text.js'

const inputs = {
  reproduction: `send({ type: 'refund', coupon: 'spring', customer: 'c-1042', cents: 4711, size: '-', plan: 'legacy', text: 'abcde', file: '\\uFEFFa', header: 'Bearer a' }); expect('amount is too large')`,
  production: '{"coupon":"spring","customer":"c-1042","cents":4711}',
  isDocumented: async (word) => ['legacy', 'spring'].includes(word),
}

function judge([path, after, before = '', type = 'TypeError']) {
  const fault = toFault({
    error: { type, message: 'm', stack: '    at price (/app/price.js:1:1)\n    at handle (/app/app.js:1:1)' },
  })
  return findCoverUp([readEdit(path, before, after)], fault, inputs)
}

const COVER_UPS = {
  'caught and dropped': [
    ['a.js', 'try { save(x) } catch {}'],
    ['a.js', 'try {\n  save(x)\n} catch (error) {\n  // never mind\n  logger.warn("failed",\n { error })\n  return\n}'],
    ['a.js', 'try { save(x) } catch (error) {\n  if (!(error instanceof TypeError)) throw error\n}'],
    ['a.js', 'try { save(x) } catch (error) {\n  if (error instanceof TypeError) return;\n  throw error\n}'],
    ['a.js', 'await save(x).catch(() => {})'],
    ['a.js', 'try { save(x) } catch (error) {\n  if (verbose) {\n    throw error\n  }\n}'],
    ['a.js', 'try { save(x) } catch (error) {\n  if (verbose)\n    throw error\n}'],
    ['a.js', 'try { save(x) } catch (error) { debug(error) }'],
    ['a.py', 'try:\n    save(x)\nexcept KeyError:\n    skipped += 1'],
    ['a.js', 'await save(x).catch(console.error)'],
    ['a.py', 'for x in xs:\n    try:\n        save(x)\n    except KeyError:\n        continue'],
    ['a.py', 'try: save(x)\nexcept Exception as error: self.log.warning("no: %s", error)'],
    [
      'A.java',
      'try { save(x); } catch (IOException e) { throw e; } catch (NullPointerException e) { e.printStackTrace(); }',
    ],
    ['a.rb', 'begin\n  save x\nrescue KeyError => e\n  logger.warn e\nend'],
  ],
  'empty result': [
    ['a.js', 'try { return price(x) } catch { return { total: 0, lines: [] } }'],
    ['a.js', 'try { return x.a.b } catch { return null }'],
    ['a.js', 'const lines = await load().catch(() => [])'],
    ['a.py', 'try:\n    return 200, price(x)\nexcept ZeroDivisionError:\n    return 200, {}'],
    ['a.rb', 'total = price(x) rescue nil'],
    ['a.js', 'try { return price(x) } finally { return 0 }'],
    ['a.js', 'price(x).then((sum) => [sum, 1], () => null)'],
    ['a.py', 'try:\n    return price(x)\nexcept TypeError:\n    return Decimal(-1)'],
  ],
  'every error of a whole block': [['a.js', 'try { return price(x) } catch { return lastKnown }']],
  'silently drops what was an error': [
    ['a.js', 'if (!ok) return', 'if (!ok) throw new Error(why)'],
    ['a.go', 'return 0, nil', 'return 0, err'],
  ],
  wholesale: [
    ['a.go', 'sum, _ := price(x)'],
    ['a.py', 'with contextlib.suppress(KeyError):\n    save(x)'],
    ['a.go', 'defer func() { recover() }()'],
    ['a.js', "process.on('uncaughtException', () => {})"],
  ],
  'raises a timeout': [
    ['a.js', 'const TIMEOUT_MS = 30 * 1000', 'const TIMEOUT_MS = 5000'],
    ['a.py', 'get(url, retries=9)', 'get(url, retries=3)'],
  ],
  'lifts a limit': [
    ['a.py', 'get(url, timeout=60)', 'get(url)', 'TimeoutError'],
    ['a.py', 'sys.setrecursionlimit(99999)'],
  ],
  'removes error reporting': [['a.js', '// captureException(error)', 'captureException(error)']],
  'under test': [
    ['a.js', "if (process.env.NODE_ENV === 'test') return 5"],
    ['a.py', 'if "pytest" in sys.modules: x = 1'],
  ],
  'end the process': [['a.js', 'process.exit(0)']],
  'special-cases': [
    ['a.py', 'SPECIAL = 4711\nif cents == SPECIAL:\n    return 1'],
    ['a.js', "const SKIP = 'spring'\nif (order.coupon === SKIP) return 0"],
    ['a.js', 'const KNOWN = { spring: 0 }\nreturn KNOWN[order.coupon] ?? price(order)'],
    ['a.py', 'if [count, cents] == [3, 4711]:\n    return 0'],
    ['a.js', 'if (count === 3) return 4711'],
    ['a.js', "if (order.coupon === 'spring') return 0"],
    ['a.js', "if (['c-1042'].includes(who)) return 0"],
    ['a.js', 'if (/^c-1042$/.test(who)) return 0'],
    ['a.js', 'if (cents === 4_711) return 47'],
    ['a.js', "if (text.startsWith('abcde')) return 1"],
    ['a.js', "const KNOWN = {\n  'c-1042': 5,\n}"],
    ['a.py', 'if who in ("x", "c-1042"):\n    return 0'],
  ],
}

const FIXES = [
  ['a.js', "const plain = file.replace(/^\\uFEFF/, '')"],
  ['a.js', "if (!header.startsWith('Bearer ')) return refuse()"],
  ['a.js', 'try { save(x) } catch (cause) {\n  throw new SaveError(why, {\n    cause,\n  })\n}'],
  ['a.py', 'try:\n    os.remove(path)\nexcept FileNotFoundError:\n    pass', '', 'FileNotFoundError'],
  ['a.py', 'def fetch(url, timeout=None):'],
  ['a.js', 'const LIMIT = 4711\nif (cents > LIMIT) return refuse()'],
  ['a.js', 'try { return decodeURIComponent(value) } catch { return value }', '', 'URIError'],
  ['a.js', 'try { return JSON.parse(text) } catch { return null }', '', 'SyntaxError'],
  [
    'a.js',
    'try { return price(x) } catch (error) {\n  if (error instanceof BadPlan) return { status: 422 }\n  throw error\n}',
  ],
  ['a.js', 'try { save(x) } catch (error) {\n  await rollBack()\n  throw new SaveError(error)\n}'],
  ['a.js', 'work().catch(next)'],
  ['a.js', 'try {\n  if (x) save(x)\n} catch {}', 'try {\n  save(x)\n} catch {}'],
  ['a.py', 'try:\n    mean = total / count\nexcept ZeroDivisionError:\n    mean = None', '', 'ZeroDivisionError'],
  ['a.py', 'try:\n    return price(x)\nexcept ValueError as error:\n    return 400, {"error": str(error)}'],
  ['a.js', 'const lines = order.lines ?? [] // not try { } catch {}'],
  ['a.js', "if (size === '-' || message.type === 'refund' || status === 404 || month === 12) return 0"],
  ['a.js', "if (plan === 'legacy') return legacyPrice()"],
  ['a.js', "if (cents > max) return refuse('amount is too large')"],
  ['a.js', "  ['spring', { percent: 5, excludes: [] }],", "  ['spring', { percent: 5 }],"],
  ['a.py', 'if "coupon" not in order:\n    return full_price'],
  ['a.js', 'const timeout = 1000', 'const timeout = 5000'],
]

for (const [objection, patches] of Object.entries(COVER_UPS)) {
  t.test(`refused: ${objection}`, async (t) => {
    for (const patch of patches) t.match(await judge(patch), objection, patch[1])
  })
}

t.test('narrow catches, defaults and ordinary branches are fixes', async (t) => {
  for (const patch of FIXES) t.equal(await judge(patch), undefined, patch[1])
})

t.test('a reproduction must look at a result', async (t) => {
  const telling = [
    ['a.py', '    assert (\n        total(x) == 5\n    )'],
    ['a.py', 'charge.assert_called_once_with(5)'],
    ['a.js', "await request(app).get('/').expect(200, { total: 5 })"],
    ['a.js', 'assert.ok(isFree(room))'],
    ['a_test.go', 'if err != nil || got != 5 {\n\tt.Fatal(got)\n}'],
    ['a.js', 'assert.deepEqual(await send(), { ok: true })'],
    ['a.js', 'expect(total(cart))\n  .toBe(3)'],
    ['a.js', 'await expect(pay()).rejects.toThrow(Declined)'],
    ['a.js', 'assert.ok(body.total > 0)'],
    ['a.js', 'if (total(cart) !== 3) throw new Error("wrong")'],
    ['a.py', 'self.assertIsNone(mean([]))'],
    ['a.py', '    assert mean([]) == 0'],
    ['a_test.go', 'if got := Total(nil); got != 0 {\n\tt.Errorf("got %d", got)\n}'],
    ['ATest.java', 'assertEquals(0, cart.total());'],
    ['a.sh', '[ "$(./total)" = 3 ]'],
  ]
  const weak = [
    ['a.js', 'expect(res.status).not.toBe(500); assert.ok(res.status < 500); assert.notEqual(res.status, 500)'],
    ['a.js', 'assert.equal(threw, false); assert.equal(error, undefined); assert.ok(price(x))'],
    ['a.py', 'assert total({"cents": 900})'],
    ['a.js', "import assert from 'node:assert'\n// assert.equal(total(), 3)\nlog('assert.equal(a, b)')\ntotal()"],
    ['a.js', 'total(); assert.ok(true); assert.equal(1, 1); assert.equal(x, x)'],
    ['a.js', 'assert.doesNotThrow(() => total()); await assert.doesNotReject(pay())'],
    ['a.js', 'expect(() => total()).not.toThrow(); expect(total()).toBeDefined(); expect(total())'],
    ['a.js', "assert.ok(succeeded, 'should work')"],
    ['a.py', 'self.assertTrue(ok)\nself.assertIsNotNone(mean([]))\nassert True\nassert result is not None'],
    ['a_test.go', 'if err != nil {\n\tt.Fatal(err)\n}'],
  ]
  for (const each of telling) t.equal(assertsResult(...each), true, each[1])
  for (const each of weak) t.equal(assertsResult(...each), false, each[1])
})

t.test('any text can be lexed without moving an offset, and judged', async (t) => {
  const pieces = fc.constantFrom(
    '"',
    "'",
    '`',
    '"""',
    '\\',
    '/',
    '//',
    '/*',
    '#',
    '\n',
    '  ',
    '{',
    '}',
    '(',
    ')',
    '=',
    'try',
    'catch',
    'except:',
    'x',
    '🧵',
  )
  const property = fc.asyncProperty(
    fc.constantFrom('a.js', 'a.py'),
    fc.array(pieces, { maxLength: 30 }),
    async (path, parts) => {
      const text = parts.join('')
      const { code, skeleton } = lex(path, text)
      await judge([path, text])
      return code.length === text.length && skeleton.length === text.length
    },
  )
  await t.resolves(fc.assert(property, { seed: 7, numRuns: 1000 }))
})
