// A tiny program with a regression, for tests that are about the pipeline rather than about the bug.
import { repository } from './repository.js'

export const WORKING = `exports.total = function total(order) {
  return (order.lines ?? []).reduce((sum, line) => sum + line.price, 0)
}
`
export const BROKEN = WORKING.replace('(order.lines ?? [])', 'order.lines')

export const FILES = {
  'total.js': WORKING,
  'report.js': `console.log(require('./total.js').total({}))\n`,
  'test/total.test.js': `const { test } = require('node:test')
const assert = require('node:assert')
const { total } = require('../total.js')
test('adds up', () => assert.equal(total({ lines: [{ price: 2 }, { price: 3 }] }), 5))
test('takes no lines', () => assert.equal(total({ lines: [] }), 0))
`,
}

export const COMMANDS = { test: 'node --test', reproduce: 'node report.js' }

const message = "Cannot read properties of undefined (reading 'reduce')"
export const EVENT = {
  error: {
    type: 'TypeError',
    message,
    stack: `TypeError: ${message}\n    at Object.total (/srv/app/total.js:2:22)\n    at Object.<anonymous> (/srv/app/report.js:1:35)`,
  },
}

export const reportRepository = () => repository(['Start', FILES], ['Simplify the total', { 'total.js': BROKEN }])
