import { z } from 'zod'

const positive = z.number().positive()
const count = z.int().positive()
const command = z.string().min(1)

/** `name`, or `{use: name, …its options}`. */
const pluginReference = z.preprocess(
  (value) => (typeof value === 'string' ? { use: value } : value),
  z.looseObject({ use: z.string().min(1) }, { error: "expected a plugin's name, or a map with `use` and its options" }),
)

export const projectName = z
  .string()
  .regex(/^\w[\w.-]{0,99}$/, 'expected up to 100 letters, digits, dots, dashes and underscores')

const project = z.strictObject({
  repository: z.looseObject({ use: z.string().min(1).default('git') }).optional(),
  commands: z
    .strictObject({
      install: command.optional(),
      setup: command.optional(),
      test: command.optional(),
      start: command.optional(),
      reproduce: command.optional(),
    })
    .prefault({}),
  install_network: z.boolean().default(true),
  env: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/), z.union([z.string(), z.number(), z.boolean()]).transform(String))
    .default({}),
  junit: z.string().min(1).optional(),
  auto_fix: z
    .strictObject({
      confidence: z.enum(['high', 'medium', 'low', 'never']).default('high'),
      environments: z.array(z.string()).optional(),
    })
    .prefault({}),
  steps: z.array(pluginReference).optional(),
  sandbox: pluginReference.optional(),
})

export const configSchema = z.strictObject({
  host: z.string().min(1).default('127.0.0.1'),
  port: z.int().min(0).max(65_535).default(4680),
  public_url: z.url({ protocol: /^https?$/ }).optional(),
  data_dir: z.string().min(1).optional(),
  database_url: z
    .string()
    .regex(/^postgres(?:ql)?:\/\//, 'expected a postgres:// URL')
    .optional(),
  admin_token: z
    .string()
    .regex(/^\S{16,}$/, 'expected at least 16 characters and no space')
    .optional(),
  log_level: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  regression_grace_minutes: z.number().nonnegative().default(60),
  worker: z
    .strictObject({
      concurrency: count.default(2),
      lease_seconds: positive.max(45).default(30),
      attempts: count.default(3),
      retry_seconds: positive.default(5),
    })
    .prefault({}),
  limits: z
    .strictObject({
      command_seconds: positive.default(600),
      memory_mb: count.default(2048),
      processes: count.default(512),
      output_kb: count.default(1024),
      patch_lines: count.default(400),
      patch_files: count.default(10),
    })
    .prefault({}),
  author: z
    .strictObject({ name: z.string().min(1).default('Darn'), email: z.string().min(1).default('darn@localhost') })
    .prefault({}),
  sources: z.array(pluginReference).default([]),
  steps: z.array(pluginReference).prefault(['rules', 'revert']),
  sandbox: pluginReference.prefault('bubblewrap'),
  projects: z.record(projectName, project).default({}),
})

export type Settings = z.infer<typeof configSchema>
export type ProjectSettings = z.infer<typeof project>
export type PluginReference = z.infer<typeof pluginReference>

/** For a project that the configuration does not name. */
export const DEFAULT_PROJECT: ProjectSettings = project.parse({})
