import { readdir, readFile, statfs } from 'node:fs/promises'
import { SCRATCH_FOLDERS } from './command-line.js'

/** The sandbox's root folder as the host reaches it. Ask before the command starts, when the supervisor is newest. */
export async function sandboxRoot(initPid: number): Promise<string> {
  const proc = `/proc/${initPid}/root/proc`
  return `${proc}/${Math.max(...(await processIds(proc)))}/root`
}

/** Counts what the kernel cannot drop: the processes' own and shared memory, and the files in the scratch folders. */
export async function exceedsMemory(root: string, limit: number): Promise<boolean> {
  const processes = (await processIds(`${root}/proc`)).map((pid) => `${root}/proc/${pid}`)
  const left = limit - (await total(SCRATCH_FOLDERS.map((folder) => usedBytes(root + folder))))
  // Resident size is cheap to read, but counts a page again for each fork that shares it.
  return (await total(processes.map(residentBytes))) > left && (await total(processes.map(proportionalBytes))) > left
}

async function processIds(proc: string): Promise<number[]> {
  return (await readdir(proc)).map(Number).filter(Number.isInteger)
}

async function usedBytes(folder: string): Promise<number> {
  const { blocks, bfree, bsize } = await statfs(folder)
  return (blocks - bfree) * bsize
}

async function residentBytes(folder: string): Promise<number> {
  return (await readSizes(`${folder}/status`, /^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)/gm)) ?? 0
}

async function proportionalBytes(folder: string): Promise<number> {
  return (
    (await readSizes(`${folder}/smaps_rollup`, /^Pss_(?:Anon|Shmem):\s+(\d+)/gm, /^SwapPss:\s+(\d+)/gm)) ??
    residentBytes(folder)
  )
}

/** Undefined if the process has ended or hides the file, or if the kernel lacks the fields. */
async function readSizes(file: string, ...fields: RegExp[]): Promise<number | undefined> {
  const text = await readFile(file, 'utf8').catch(() => '')
  if (fields.some((field) => !text.match(field))) return undefined
  return fields.flatMap((field) => [...text.matchAll(field)]).reduce((sum, [, kib]) => sum + Number(kib) * 1024, 0)
}

async function total(sizes: Promise<number>[]): Promise<number> {
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0)
}
