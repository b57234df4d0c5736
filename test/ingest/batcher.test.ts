import t from 'tap'
import { batcher } from '../../core/ingest/batcher.js'
import { rateLimiter } from '../../core/ingest/rate-limit.js'

function doubler(fail) {
  const writes = []
  const batches = batcher({
    write: async (items) => (writes.push(items), fail(items), items.map((item) => item * 2)),
    blamesItem: (error) => error instanceof RangeError,
    bytesOf: () => 1,
    writers: 2,
    maxBatchBytes: 4,
  })
  const addAll = async (...items) =>
    (await Promise.allSettled(items.map(batches.add))).map((each) => each.value ?? each.reason.name)
  return { writes, batches, addAll }
}

t.test('concurrent items share writes of a bounded size', async (t) => {
  const { writes, batches, addAll } = doubler(() => {})
  t.same(await addAll(1, 2, 3, 4, 5), [2, 4, 6, 8, 10])
  t.same(writes, [[1, 2, 3, 4], [5]])
  t.equal(batches.pendingBytes(), 0)
})

t.test('a bad item fails alone', async (t) => {
  const { addAll } = doubler((items) => {
    if (items.includes(3)) throw new RangeError()
  })
  t.same(await addAll(1, 2, 3, 4), [2, 4, 'RangeError', 8])
})

t.test('an outage fails the batch at once', async (t) => {
  const { writes, addAll } = doubler(() => {
    throw new Error()
  })
  t.same(await addAll(1, 2), ['Error', 'Error'])
  t.equal(writes.length, 1)
})

t.test('the rate limit refills, and says how long to wait', async (t) => {
  let now = 0
  const take = rateLimiter(() => now)
  t.same([take(1, 6, 5), take(1, 6, 1), take(1, 6, 1), take(2, 6, 1)], [0, 0, 10, 0])
  now = 10_000
  t.same([take(1, 6, 7), take(1, 6, 1)], [0, 70], 'a large batch goes in, and is paid for afterwards')
})
