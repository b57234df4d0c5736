import { bundlers } from './bundlers.js'
import { c } from './c.js'
import { go } from './go.js'
import { java } from './java.js'
import { logs, records } from './logs.js'
import { node } from './node.js'
import { php } from './php.js'
import { python } from './python.js'
import { ruby } from './ruby.js'
import type { Rule } from './rule.js'
import { rust } from './rust.js'
import { stacks } from './stacks.js'
import { typescript } from './typescript.js'

/** The first rule that matches a line has it, so the general ones come last. */
export const BUILT_IN_RULES: Rule[] = [
  records,
  node,
  python,
  stacks,
  java,
  typescript,
  bundlers,
  go,
  rust,
  ruby,
  php,
  c,
  logs,
].flat()
