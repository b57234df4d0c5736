import type { Frame, FrameOwner, Language } from '../contract/index.js'
import type { RawFrame } from './parse.js'

const EXTENSION = /^(?:[a-z-]+-extension|webkit-masked-url):/
const WEB_ORIGIN = /^(?:blob:)?(https?:\/\/[^/?#]+)/

const RUNTIME: Record<Language, RegExp> = {
  javascript:
    /^(?:node:|internal\/|<anonymous>|evalmachine\.|debugger eval code|ext:|bun:|webpack-internal:)|(?:^|\/)webpack\/(?:runtime|bootstrap)/,
  python: /^<|\/lib(?:64)?\/(?:python|pypy)[\d.]*\/|\/Python\d*\/Lib\//,
  go: /\/(?:go|golang|go-?1[\d.]*|libexec)\/src\/(?![\w-]+\.\w+\/)|\/golang\.org\/toolchain@|^(?:runtime|net|testing|reflect|sync)\/|^_testmain\.go$/,
  java: /^(?:javax?|jdk|sun|com\/sun|kotlinx?|scala|groovy)\//,
  ruby: /^<internal:|^\(eval|\/lib\/ruby\//,
}

const LIBRARY: Record<Language, RegExp> = {
  javascript: /(?:^|\/)(?:node_modules|bower_components|\.yarn|@vite)\//,
  python: /\/(?:site|dist)-packages\//,
  go: /\/pkg\/mod\/|\/vendor\/|@v\d+\.\d+/,
  // A JVM frame does not say which jar it is from, so libraries are known by their packages.
  java: /^(?:jakarta|junit|reactor|okhttp3|okio|retrofit2|feign|akka|android|androidx|ch\/qos|net\/bytebuddy|org\/(?:springframework|apache|hibernate|eclipse|junit|opentest4j|mockito|gradle|postgresql|jboss|glassfish|slf4j|jooq|aspectj|codehaus|mariadb|h2|testng)|com\/(?:google|fasterxml|zaxxer|mysql|mongodb|amazonaws|squareup)|software\/amazon|io\/(?:netty|grpc|undertow|vertx|quarkus|micronaut|micrometer|reactivex|lettuce|ktor|opentelemetry|sentry)|redis\/clients)\//,
  ruby: /\/gems\//,
}

/** Classes that the JVM or a framework makes while it runs. */
const GENERATED_CLASS = /\$\$|\$Proxy\d|Generated\w+Accessor/

/**
 * Says whose code each frame is. A script is the application's if it comes from the page's origin or from one that the
 * project calls its own. When the page is unknown, so is that, and the script gets the benefit of the doubt.
 */
export function withOwners(frames: RawFrame[], page?: string, ownOrigins: readonly string[] = []): Frame[] {
  const pageOrigin = originOf(page ?? '')
  const origins = pageOrigin === undefined ? undefined : [pageOrigin, ...ownOrigins]
  return frames.map((frame) => ({ ...frame, owner: ownerOf(frame, origins) }))
}

export const originOf = (url: string): string | undefined => WEB_ORIGIN.exec(url)?.[1]?.toLowerCase()

function ownerOf({ language, file, function: name }: RawFrame, origins: string[] | undefined): FrameOwner {
  if (EXTENSION.test(file)) return 'third_party'
  const origin = originOf(file)
  if (origin && origins && !origins.includes(origin)) return 'third_party'
  const path = file.replaceAll('\\', '/')
  if (LIBRARY[language].test(path)) return 'library'
  if (RUNTIME[language].test(path) || (language === 'java' && GENERATED_CLASS.test(name))) return 'runtime'
  return 'application'
}
