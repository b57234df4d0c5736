// `darn scan` would spend most of its time opening seventy small modules, so each of its two halves is joined into
// one file, in place. The command finds plugins relative to itself, which holds because core/cli is as deep as
// core/config.
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'rolldown'

for (const entry of ['core/cli/scan.js', 'plugins/sources/process/index.js']) {
  const file = fileURLToPath(new URL(`../${entry}`, import.meta.url))
  await build({
    input: file,
    platform: 'node',
    // Errors are recognised by their class, so there must be only one.
    external: [/\/user-error\.js$/],
    plugins: [
      {
        name: 'lazy-stays-lazy',
        resolveId(id, importer, { kind }) {
          if (kind !== 'dynamic-import') return null
          return { id: id.startsWith('.') ? resolve(importer ?? '', '..', id) : id, external: true }
        },
      },
    ],
    output: { file },
  })
}
