import { lstatSync, readlinkSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expand, isWithin, real, SYSTEM_PATH } from './paths.js'
import { findToolchains } from './toolchains.js'

export const HOME = '/home/sandbox'

export interface Mount {
  source: string
  target: string
}

/** All that a command sees of the host. */
export interface HostView {
  /** Read-only. */
  mounts: Mount[]
  links: Mount[]
  /** Files inside the mounts that can hold registry credentials, and the text that is shown instead. */
  covers: Record<string, string>
  env: Record<string, string>
}

const SYSTEM = ['usr', 'bin', 'sbin', 'lib', 'lib32', 'lib64']

const ETC = [
  ['alternatives', 'ld.so.cache', 'ld-musl-*.path', 'os-release', 'localtime', 'fonts'],
  ['services', 'protocols', 'mime.types'],
  ['java*', 'maven/m2.conf', 'maven/logging'],
  ['ssl/certs', 'ssl/cert.pem', 'ssl/openssl.cnf', 'ca-certificates', 'crypto-policies'],
  ['pki/ca-trust', 'pki/java', 'pki/tls/certs', 'pki/tls/cert.pem', 'pki/tls/openssl.cnf'],
].flat()

/** Below a toolchain's prefix. Maven refuses an empty file. */
const REGISTRY_SETTINGS = { 'etc/npmrc': '', 'pip.conf': '', 'conf/settings.xml': '<settings/>\n' }

export function hostView(hostEnv: NodeJS.ProcessEnv, readOnly: string[]): HostView {
  const { toolchains, folders } = findToolchains(hostEnv)
  const system = expand('/', SYSTEM)
  const systemLinks = system.filter((path) => lstatSync(path).isSymbolicLink())
  const chosen = readOnly.map((path) => join(path, '.'))
  const shown = outermost([...system, ...expand('/etc', ETC), ...toolchains.flatMap(({ paths }) => paths), ...chosen])
  const isShown = (path: string): boolean => shown.some((folder) => isWithin(path, folder))
  const holdsShown = (folder: string): boolean => isShown(folder) || shown.some((path) => dirname(path) === folder)

  // fnm and sdkman put a link to the release on the PATH, and only the release is mounted.
  const path = [...folders.map((folder) => (isShown(folder) ? folder : real(folder))), ...SYSTEM_PATH].filter(
    holdsShown,
  )
  const javaHome = hostEnv.JAVA_HOME && real(hostEnv.JAVA_HOME)
  const homeFiles = toolchains.flatMap((toolchain) => toolchain.homeFiles ?? [])

  return {
    mounts: [
      ...shown.filter((source) => !systemLinks.includes(source)).map((source) => ({ source, target: source })),
      ...homeFiles.map((source) => ({ source, target: join(HOME, basename(source)) })),
    ],
    links: systemLinks.map((target) => ({ source: readlinkSync(target), target })),
    covers: Object.fromEntries(
      registrySettings(path, shown).filter(([file]) => isShown(file) && !chosen.map(real).includes(file)),
    ),
    env: Object.assign(
      { PATH: [...new Set(path)].join(':'), HOME, USER: 'sandbox', LANG: 'C.UTF-8' },
      javaHome && holdsShown(javaHome) ? { JAVA_HOME: javaHome } : {},
      ...toolchains.map(({ env }) => env),
    ),
  }
}

function outermost(paths: string[]): string[] {
  const unique = [...new Set(paths)]
  return unique.filter((path) => !unique.some((other) => other !== path && isWithin(path, other)))
}

function registrySettings(path: string[], shown: string[]): [file: string, cover: string][] {
  const prefixes = [
    ...path.map((folder) => dirname(folder)),
    ...expand('/usr', ['local/*', 'share/maven']),
    ...shown.filter((folder) => basename(folder) === 'versions').flatMap((folder) => expand(folder, ['*'])),
    ...shown.filter((folder) => basename(folder) === 'installs').flatMap((folder) => expand(folder, ['*/*'])),
  ]
  return Object.entries(REGISTRY_SETTINGS).flatMap(([name, cover]) =>
    prefixes.flatMap((prefix) => expand(prefix, [name])).map((file): [string, string] => [real(file), cover]),
  )
}
