import { readFileSync } from 'node:fs'
import { totalmem } from 'node:os'
import type { SandboxLimits } from 'darn/plugin'
import { systemProgram } from './programs.js'

/** The start of a command line that limits each process. */
export function prlimit(limits: SandboxLimits, maxFileBytes: number): string[] {
  const own = readFileSync('/proc/self/limits', 'utf8')
  // Asking for more than Darn's own hard limit would fail.
  const atMost = (name: string, wanted: number): number =>
    Math.min(Math.floor(wanted), Number(own.match(new RegExp(`^Max ${name} +\\S+ +(\\d+)`, 'm'))?.[1] ?? Infinity))
  return [
    systemProgram('prlimit'),
    // Not --as: Node, Go and the JVM reserve far more address space than they use.
    `--data=${atMost('data size', limits.memoryBytes)}`,
    // One more, for the supervisor.
    `--nproc=${atMost('processes', limits.processes + 1)}`,
    `--fsize=${atMost('file size', maxFileBytes)}`,
    '--core=0',
  ]
}

/** A JVM starts with 1/64 of the host's memory. It is told otherwise only where that is too much, as it prints a notice. */
export function jvmEnvironment({ memoryBytes }: SandboxLimits): Record<string, string> {
  if (totalmem() / 64 <= memoryBytes / 4) return {}
  return { JAVA_TOOL_OPTIONS: `-XX:MaxRAM=${Math.floor(memoryBytes)} -XX:MaxRAMPercentage=50` }
}
