import type { OutputContext, OutputReader } from 'darn/plugin'
import { unexplainedExit } from './exit.js'
import type { Finding } from './finding.js'
import type { Rulebook } from './rulebook.js'
import { Scanner } from './scanner.js'
import { Lines, MAX_CHUNK } from './text/lines.js'
import { Recent } from './text/recent.js'

export function outputReader(rulebook: Rulebook, { id, emit }: OutputContext): OutputReader {
  const output = new Recent()
  let lastErrorEnd = -1

  const report = ({ level, location, ...error }: Finding): void =>
    emit({ source: `process:${id}`, level, error, ...(location && { location }) })

  const found = (finding: Finding, end: number): void => {
    if (finding.level === 'error') lastErrorEnd = Math.max(lastErrorEnd, end)
    report(finding)
  }

  const newStream = (): { lines: Lines; scanner: Scanner } => ({
    lines: new Lines(),
    scanner: new Scanner(rulebook, found),
  })
  const streams = { stdout: newStream(), stderr: newStream() }

  const scan = (scanner: Scanner, block: string): void => {
    if (!block) return
    output.add(block)
    scanner.scan(block, output.blockStart)
  }

  return {
    write(chunk, stream) {
      const { lines, scanner } = streams[stream]
      for (let at = 0; at < chunk.length; at += MAX_CHUNK) scan(scanner, lines.push(chunk.subarray(at, at + MAX_CHUNK)))
    },
    idle() {
      for (const { lines, scanner } of Object.values(streams)) if (!lines.inMidLine) scanner.settle()
    },
    end(exit) {
      for (const { lines, scanner } of Object.values(streams)) {
        scan(scanner, lines.flush())
        scanner.end()
      }
      const finding = exit && unexplainedExit(exit, output, lastErrorEnd)
      if (finding) report(finding)
    },
  }
}
