import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { captureException, init } from 'darn/node'
import { route } from './routes.js'

init()

const server = createServer(async (request, response) => {
  const { method, url, headers } = request
  const body = await json(request).catch(() => undefined)
  let reply
  try {
    reply = route(method, url.split('?')[0], body)
  } catch (error) {
    captureException(error, { request: { method, url, headers, body } })
    reply = { status: 500, body: { error: 'something went wrong' } }
  }
  response.writeHead(reply.status, { 'content-type': 'application/json' }).end(JSON.stringify(reply.body))
})

server.listen(process.env.PORT ?? 3000, '127.0.0.1', () => {
  console.log(`The shop is open at http://127.0.0.1:${server.address().port}`)
})
