// Published as `darn/node`.
export { captureException, flush, init, type Options } from './client.js'
export type { CaptureOptions, ErrorEvent } from './event.js'
export { expressErrors, fastifyErrors } from './frameworks.js'
export type { RecordedRequest, RequestLike } from './request.js'
