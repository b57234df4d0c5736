import git from '../../../plugins/forges/git/index.js'
import { passPoint } from './trap.js'

/** The real `git` forge, with traps around the push. */
export default {
  ...git,
  create(options, context) {
    const forge = git.create(options, context)
    return {
      ...forge,
      async publish(proposal) {
        passPoint('before-push')
        const pullRequest = await forge.publish(proposal)
        passPoint('after-push')
        return pullRequest
      },
    }
  },
}
