import type { Logger } from '../log.js'
import type { Config } from './load.js'
import { pluginLoader, type Loaded } from './plugin-loader.js'
import { DEFAULT_PROJECT, type PluginReference, type ProjectSettings } from './schema.js'

/** All that the pipeline needs to know to work on one project's incidents. */
export interface ProjectSetup {
  settings: ProjectSettings
  limits: Config['limits']
  author: Config['author']
  steps: Loaded<'step'>[]
  sandbox: Loaded<'sandbox'>
  forge?: Loaded<'forge'>
}

/** Loads every project's plugins at once, so that a mistake stops the start and not a job. */
export async function loadProjectSetups(config: Config, log: Logger): Promise<(project: string) => ProjectSetup> {
  const load = pluginLoader(config, log)
  const loadSteps = (steps: PluginReference[], path: string[]): Promise<Loaded<'step'>[]> =>
    Promise.all(steps.map((step, index) => load('step', step, [...path, index])))

  const fallback: ProjectSetup = {
    settings: DEFAULT_PROJECT,
    limits: config.limits,
    author: config.author,
    steps: await loadSteps(config.steps, ['steps']),
    sandbox: await load('sandbox', config.sandbox, ['sandbox']),
  }
  const setups = new Map<string, ProjectSetup>()
  for (const [name, settings] of Object.entries(config.projects)) {
    const { steps, sandbox, repository } = settings
    setups.set(name, {
      ...fallback,
      settings,
      steps: steps ? await loadSteps(steps, ['projects', name, 'steps']) : fallback.steps,
      sandbox: sandbox ? await load('sandbox', sandbox, ['projects', name, 'sandbox']) : fallback.sandbox,
      forge: repository && (await load('forge', repository, ['projects', name, 'repository'])),
    })
  }
  return (project) => setups.get(project) ?? fallback
}
