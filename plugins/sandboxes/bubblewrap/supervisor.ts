import type { Duplex } from 'node:stream'

export const SUPERVISOR_FD = 3

/**
 * Process 1 of the sandbox: the command cannot kill it, and its end takes every other process along.
 * It reports on a socket that the command does not inherit. It waits for an answer before it starts the command,
 * so nothing runs if Darn died while bwrap was setting up.
 */
const SCRIPT = `
trap : INT
echo ready >&${SUPERVISOR_FD} && read -r go <&${SUPERVISOR_FD} || exit
(exec /bin/sh -c -- "$1" 2>&1 ${SUPERVISOR_FD}>&-)
echo "exited $?" >&${SUPERVISOR_FD}
`

export function supervised(command: string): string[] {
  return ['/bin/sh', '-c', SCRIPT, 'supervisor', command]
}

export interface Supervisor {
  ready: Promise<void>
  startCommand(): void
  /** Undefined until the command has ended, and for ever if the sandbox died first. */
  exitCode(): number | undefined
}

export function listenToSupervisor(socket: Duplex): Supervisor {
  let report = ''
  const ready = new Promise<void>((resolve) => {
    socket.on('data', (chunk: Buffer) => {
      report = (report + chunk.toString()).slice(-64)
      resolve()
    })
  })
  return {
    ready,
    startCommand: () => void socket.write('go\n'),
    exitCode() {
      const code = report.match(/exited (\d+)\n$/)?.[1]
      return code === undefined ? undefined : Number(code)
    },
  }
}
