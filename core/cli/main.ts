#!/usr/bin/env node
import { readFileSync } from 'node:fs'
import { Command, CommanderError, Option } from 'commander'
import { Setback } from '../incidents/setback.js'
import { UserError } from '../user-error.js'

/** Exit code 1 is a verdict, such as a refused patch. This one means that there is none. */
const FAILED = 2

const { version } = JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'))
const program = new Command('darn')
  .description('Ends each production error in a proven pull request, or a plain reason why there is none.')
  .version(version)
  .showHelpAfterError('(see --help)')
  .exitOverride()

const example = (command: string): string => `\nExample:\n  ${command}`

function localCommand(name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .requiredOption('--repo <dir>', 'a git repository; only what is committed counts')
    .requiredOption('--event <file>', 'the error: an event as JSON, or a pasted stack trace or log')
    .option('--project <name>', 'take the commands, steps and sandbox from this project in DARN_CONFIG')
    .option('--test <command>', 'runs the test suite')
    .option('--install <command>', 'installs the dependencies; the only command that has a network')
    .option('--setup <command>', 'runs before each other command, to build or to start services')
    .option('--junit <path>', 'the JUnit XML file or folder that the tests write')
    .option('--json', 'print the result as JSON')
}

// Each command is imported when it runs, so that none pays for the others' dependencies.
program
  .command('serve')
  .description('run the service')
  .addOption(new Option('--role <role>', 'which part of it').choices(['all', 'api', 'worker']).default('all'))
  .addHelpText('after', example('DARN_CONFIG=darn.yaml darn serve'))
  .action(async (options) => (await import('./serve.js')).serve(options))

program
  .command('demo')
  .description('take an error of an example application to a proven pull request')
  .option('--once', 'exit at the end, rather than keep the server running')
  .option('--json', 'print the final incident as JSON')
  .addHelpText('after', example('darn demo --once'))
  .action(async (options) => (await import('./demo/demo.js')).demo(options))

localCommand(
  'verify',
  'put a reproduction and a patch before the gate; exits 0 if proven, 1 if refused, 2 if it cannot judge',
)
  .requiredOption('--repro <diff>', 'adds a test that fails with the error')
  .requiredOption('--repro-command <command>', 'runs that test')
  .requiredOption('--patch <diff>', 'the fix')
  .addHelpText(
    'after',
    example(
      'darn verify --repo . --event error.json --test "npm test" \\\n    --repro repro.diff --repro-command "node --test test/repro.test.js" --patch fix.diff',
    ),
  )
  .action(async (options) => (await import('./verify.js')).verify(options))

localCommand('fix', 'run the pipeline once, with no server; a proven fix becomes a branch in the repository')
  .option('--start <command>', 'starts the application on PORT, to replay the request')
  .option('--reproduce <command>', 'fails with the error while the bug is there')
  .addHelpText('after', example('darn fix --repo . --event crash.log --test "npm test" --reproduce "node report.js"'))
  .action(async (options) => (await import('./fix.js')).fixOnce(options))

try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof UserError || error instanceof Setback) console.error(`darn: ${error.message}`)
  else if (!(error instanceof CommanderError)) console.error(error)
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : FAILED
}
