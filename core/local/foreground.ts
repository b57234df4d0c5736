// Runs a command as if Darn were not there: output, input, colours, size, signals and exit code all pass through.
import { accessSync, closeSync, constants as files, fstatSync, openSync, statSync } from 'node:fs'
import { constants } from 'node:os'
import { delimiter, resolve } from 'node:path'
import { isatty } from 'node:tty'
import { startProgram, type Exit } from './program.js'
import type { OutputWatch } from './watch-output.js'

const FORWARDED: NodeJS.Signals[] = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR1', 'SIGUSR2']
/** By number: touching `process.stdin` would make it non-blocking, for the child too. */
const STANDARD_STREAMS = [0, 1, 2]
const CTRL_C = 0x03

interface Running {
  kill(signal: NodeJS.Signals): void
  exit: Promise<Exit>
  watch: OutputWatch
}

type Watcher = (pid: number) => OutputWatch

export function isRunnable(command: string): boolean {
  const folders = command.includes('/') ? ['.'] : (process.env.PATH ?? '').split(delimiter)
  return folders.some((folder) => {
    try {
      accessSync(resolve(folder, command), files.X_OK)
      return statSync(resolve(folder, command)).isFile()
    } catch {
      return false
    }
  })
}

export async function runInForeground(command: string, args: string[], watcher: Watcher): Promise<Exit> {
  let stopped = false
  const onTerminal = STANDARD_STREAMS.every(isatty)
  const running = onTerminal
    ? await underPty(command, args, watcher, () => (stopped = true))
    : await underPipes(command, args, watcher)

  const forward = (signal: NodeJS.Signals): void => {
    stopped ||= !signal.startsWith('SIGUSR')
    running.kill(signal)
  }
  for (const signal of FORWARDED) process.on(signal, forward)
  const exit = await running.exit
  for (const signal of FORWARDED) process.off(signal, forward)

  // Being stopped, or losing one's reader as under `| head`, is no crash.
  await running.watch.end(stopped || exit.signal === 'SIGPIPE' ? undefined : exit)
  return exit
}

async function underPipes(command: string, args: string[], watcher: Watcher): Promise<Running> {
  // As after `2>&1`.
  const merged = fstatSync(1).dev === fstatSync(2).dev && fstatSync(1).ino === fstatSync(2).ino
  const { child, pid, outputs, exit } = await startProgram(command, args, { stdin: 'inherit', merged })
  const watch = watcher(pid)
  for (const [name, output] of outputs) {
    output.pipe(process[name], { end: false })
    output.on('data', (chunk) => watch.write(chunk, name))
    process[name].on('error', () => output.destroy())
  }
  // A terminal sends Ctrl-C to the child as well, and to many programs a second one means "at once".
  const sharesTerminal = STANDARD_STREAMS.some(isatty)
  const kill = (signal: NodeJS.Signals): void =>
    void (!(sharesTerminal && ['SIGINT', 'SIGQUIT'].includes(signal)) && child.kill(signal))
  return { kill, watch, exit }
}

async function underPty(command: string, args: string[], watcher: Watcher, onCtrlC: () => void): Promise<Running> {
  const { stdin, stdout } = process
  const size = (): [number, number] => [stdout.columns || 80, stdout.rows || 24]
  const [cols, rows] = size()
  const pty = (await import('@lydell/node-pty')).spawn(command, args, {
    cols,
    rows,
    name: process.env.TERM,
    encoding: null,
  })
  // Node takes the hang-up of a terminal for the end of its data, and would lose the program's last output. While its
  // other end is held open here, there is no hang-up.
  const otherEnd = openSync((pty as unknown as { ptsName: string }).ptsName, files.O_RDWR | files.O_NOCTTY)
  const watch = watcher(pty.pid)

  // With no encoding, it gives and takes bytes, whatever its types say.
  pty.onData((chunk) => {
    stdout.write(chunk)
    watch.write(chunk as unknown as Buffer, 'stdout')
  })
  const type = (chunk: Buffer): void => {
    if (chunk.includes(CTRL_C)) onCtrlC()
    pty.write(chunk as unknown as string)
  }
  const resize = (): void => pty.resize(...size())
  stdin.setRawMode(true).on('data', type)
  stdout.on('resize', resize).on('error', () => {})

  const exit = new Promise<Exit>((done) =>
    pty.onExit(({ exitCode, signal: number }) => {
      closeSync(otherEnd)
      stdout.off('resize', resize)
      // If the terminal has gone, there is nothing to restore.
      stdin
        .on('error', () => {})
        .off('data', type)
        .setRawMode(false)
        .pause()
      const [signal] = Object.entries(constants.signals).find(([, each]) => each === number) ?? []
      done(signal ? { code: null, signal: signal as NodeJS.Signals } : { code: exitCode, signal: null })
    }),
  )
  return { kill: (signal) => pty.kill(signal), watch, exit }
}
