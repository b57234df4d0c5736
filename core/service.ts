import type { Config } from './config/load.js'
import { pluginLoader } from './config/plugin-loader.js'
import { loadProjectSetups } from './config/project-setup.js'
import type { Logger } from './log.js'
import { startWorker, type Worker } from './pipeline/worker.js'
import { makeFirstAdminToken, setAdminToken } from './projects/tokens.js'
import { addApi, createServer } from './server/server.js'
import { openStore } from './store/store.js'
import { messageOf, UserError } from './user-error.js'

export type Role = 'all' | 'api' | 'worker'

export interface Service {
  url: string
  /** Set on the one start that made it. It cannot be read again. */
  newAdminToken: string | undefined
  stop(): Promise<void>
}

/** Puts the parts together: plugins, store, HTTP and worker. */
export async function startService(config: Config, role: Role, log: Logger): Promise<Service> {
  const load = pluginLoader(config, log)
  const sources =
    role === 'worker'
      ? []
      : await Promise.all(config.sources.map((each, index) => load('source', each, ['sources', index])))
  const setupOf = role === 'api' ? undefined : await loadProjectSetups(config, log)

  const store = await openStore(config, log)
  const app = createServer(store.db, log)
  let worker: Worker | undefined
  const stop = async (): Promise<void> => {
    await app.close()
    await worker?.stop()
    await store.close()
  }

  try {
    if (role !== 'worker')
      addApi(
        app,
        store.db,
        config,
        sources.map(({ instance }) => instance),
        log,
      )
    if (setupOf) worker = await startWorker(store, { config, setupOf, log })
    // Before the first request can come.
    if (role !== 'worker' && config.admin_token) await setAdminToken(store.db, config.admin_token)
    await app.ready()
    const url = await app.listen({ host: config.host, port: config.port }).catch((error) => {
      throw new UserError(
        `cannot listen on ${config.host}:${config.port}: ${messageOf(error)}. Set DARN_HOST or DARN_PORT.`,
      )
    })
    // Last, so that a start that fails does not use up the one showing of a new token.
    const newAdminToken = role === 'worker' ? undefined : await makeFirstAdminToken(store.db)
    return { url, newAdminToken, stop }
  } catch (error) {
    await stop()
    throw error
  }
}
