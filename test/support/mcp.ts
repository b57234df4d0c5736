import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { BIN, cleanEnv } from './darn.js'

/** The official client. `call` gives a tool's text, or its JSON parsed. */
async function connected(t, transport) {
  const client = new Client({ name: 'test', version: '0' })
  await client.connect(transport)
  t.teardown(() => client.close())
  return {
    close: () => client.close(),
    tools: async () => (await client.listTools()).tools,
    async call(name, input = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input })
      const [{ text }] = content
      const result = /^(?:\{"|\[[{\]])/.test(text) ? JSON.parse(text) : text
      if (Boolean(isError) !== Boolean(result.error)) throw new Error(`isError is ${isError} for ${text}`)
      return result
    },
  }
}

export const mcpOverStdio = (t, args, { env = {}, cwd = undefined } = {}) =>
  connected(
    t,
    new StdioClientTransport({
      command: process.execPath,
      args: [BIN, 'mcp', ...args],
      env: { ...cleanEnv, ...env },
      cwd,
      stderr: 'ignore',
    }),
  )

export const mcpOverHttp = (t, url, token) =>
  connected(
    t,
    new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { authorization: `Bearer ${token}` } } }),
  )
