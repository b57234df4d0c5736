// Everything that a plugin may import, published as `darn/plugin`.
export * from './plugin.js'
export type * from './event.js'
export type * from './forge.js'
export type * from './local.js'
export type * from './sandbox.js'
export type * from './source.js'
export type * from './step.js'
export type * from './workspace.js'
