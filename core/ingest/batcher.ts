export interface BatchOptions<Item, Result> {
  /** Gives a result for each item, in order. */
  write(items: Item[]): Promise<Result[]>
  /** Whether one item may be to blame for an error. The batch is then halved until that item fails alone. */
  blamesItem(error: unknown): boolean
  bytesOf(item: Item): number
  writers: number
  maxBatchBytes: number
}

export interface Batcher<Item, Result> {
  add(item: Item): Promise<Result>
  /** Of the items that are waiting or being written. */
  pendingBytes(): number
}

interface Waiter<Item, Result> {
  item: Item
  resolve(result: Result): void
  reject(error: unknown): void
}

/** Lets concurrent callers share a write. There is no timer: a batch is whatever arrived while the writers were busy. */
export function batcher<Item, Result>(options: BatchOptions<Item, Result>): Batcher<Item, Result> {
  const waiting: Waiter<Item, Result>[] = []
  let pendingBytes = 0
  let writers = 0

  async function write(batch: Waiter<Item, Result>[]): Promise<void> {
    try {
      const results = await options.write(batch.map(({ item }) => item))
      results.forEach((result, index) => batch[index]?.resolve(result))
    } catch (error) {
      if (batch.length === 1 || !options.blamesItem(error)) return batch.forEach(({ reject }) => reject(error))
      await write(batch.slice(0, batch.length >> 1))
      await write(batch.slice(batch.length >> 1))
    }
  }

  async function drain(): Promise<void> {
    while (waiting.length > 0) {
      let bytes = 0
      let count = 0
      for (const { item } of waiting) {
        bytes += options.bytesOf(item)
        count++
        if (bytes >= options.maxBatchBytes) break
      }
      await write(waiting.splice(0, count))
      pendingBytes -= bytes
    }
    writers--
  }

  return {
    pendingBytes: () => pendingBytes,
    add: (item) =>
      new Promise((resolve, reject) => {
        pendingBytes += options.bytesOf(item)
        if (waiting.push({ item, resolve, reject }) > 1 || writers === options.writers) return
        writers++
        setImmediate(drain)
      }),
  }
}
