import assert from 'node:assert/strict'
import { test } from 'node:test'
import { route } from '../src/routes.js'

const buy = (sku, quantity, rest) => route('POST', '/checkout', { items: [{ sku, quantity }], ...rest })

test('lists the products', () => {
  assert.equal(route('GET', '/products').body[0].sku, 'mug')
})

test('adds shipping by weight', () => {
  assert.equal(buy('mug', 1).body.total, 1790)
  assert.equal(buy('mug', 2).body.shipping, 590)
})

test('refuses an unknown product', () => {
  assert.equal(buy('anvil', 1).status, 422)
})
