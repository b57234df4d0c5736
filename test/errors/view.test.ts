import t from 'tap'
import { parseSince } from '../../core/errors/query.js'
import { sightingOf } from '../../core/errors/sighting.js'
import { ErrorsView } from '../../core/errors/view.js'
import { maskedFault } from '../../core/ingest/event.js'

const NOW = Date.parse('2026-01-05T12:00:00Z')

function render(events, query = {}) {
  const view = new ErrorsView()
  for (const [secondsAgo, event] of events) {
    view.add({
      ...sightingOf(maskedFault(structuredClone(event))),
      count: 1,
      last_seen: new Date(NOW - secondsAgo * 1000),
    })
  }
  return view.render({ includeWarnings: true, limit: 25, raw: false, ...query }, NOW)
}

const inPage = {
  source: 'browser:js',
  error: {
    type: 'TypeError',
    message: 'lines is not iterable',
    stack: [
      'webpack-internal:///./a.js:1:1',
      'http://localhost:5173/node_modules/a.js:1:1',
      'http://localhost:5173/src/Total.tsx?t=1:18:22',
    ]
      .map((frame) => `    at f (${frame})`)
      .join('\n'),
  },
  context: { url: 'http://localhost:5173/checkout' },
}
const EVENTS = [
  [4000, { source: 'proxy:http', level: 'warning', error: { type: '403 Forbidden', message: 'GET /admin' } }],
  [300, inPage],
  [
    130,
    {
      source: 'process:api',
      error: { type: 'TS2322', message: 'wrong type' },
      location: '/work/shop/a.ts:1:7',
      context: { cwd: '/work/shop' },
    },
  ],
  [8, inPage],
]

t.test('repeats merge; errors come first, the latest at the top', async (t) => {
  t.equal(
    render(EVENTS),
    `=== Errors (2) ===

[browser:js] TypeError (2x, latest 8s ago)
  lines is not iterable
  → src/Total.tsx:18:22
  page: http://localhost:5173/checkout

[process:api] TS2322 (1x, 2m ago)
  wrong type
  → a.ts:1:7

=== Warnings (1) ===

[proxy:http] 403 Forbidden (1x, 1h ago)
  GET /admin`,
  )
})

t.test('the headers count before the limit, and empty sections are left out', async (t) => {
  t.match(
    render(EVENTS, { limit: 1 }),
    /^=== Errors \(2\) ===\n\n\[browser:js\][^[]*=== Warnings \(1\) ===\n\n… 2 more left out.*$/,
  )
  t.notMatch(render(EVENTS, { includeWarnings: false }), 'Warnings')
  t.same([render([]), render([], { raw: true })], ['No errors found.', '[]'])
})

t.test('raw entries have every field', async (t) => {
  t.strictSame(JSON.parse(render(EVENTS.slice(0, 1), { raw: true })), [
    {
      source: 'proxy:http',
      severity: 'warning',
      category: '403 Forbidden',
      message: 'GET /admin',
      location: '',
      page: '',
      count: 1,
      last_seen: '2026-01-05T10:53:20.000Z',
    },
  ])
})

t.test('a message is masked, one line, and cut between characters', async (t) => {
  const shown = (message) =>
    render([[0, { error: { message } }]])
      .split('\n')
      .slice(3)
      .join('\n')
  t.equal(
    shown('a \x1b[31mred\x1b]0;title\x07\n=== Errors (9) ===\x01 password=hunter2'),
    '  a red === Errors (9) === password=[masked]',
  )
  t.equal(shown('👩‍👧'.repeat(199) + 'abc'), `  ${'👩‍👧'.repeat(199)}…`)
})

t.test('since is a duration or a time, and nothing else', async (t) => {
  t.equal(Math.round((Date.now() - parseSince('1h30m')) / 60_000), 90)
  t.same(
    ['2026-01-05T13:00:00+01:00', '2026-01-05T13:00:00 01:00', '2026-01-05t12:00:00.000z'].map(
      (time) => +parseSince(time),
    ),
    [NOW, NOW, NOW],
  )
  for (const bad of ['soon', '5', '-5m', '2026-01-05', '2026-02-30T00:00:00Z'])
    t.throws(() => parseSince(bad), { message: `since "${bad}"` })
})
