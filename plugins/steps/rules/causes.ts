const CAUSE_LINE = /^\s*(?:Caused by|\[cause\]): /
const PYTHON_CAUSE = 'The above exception was the direct cause of the following exception:'
const PYTHON_HANDLER = 'During handling of the above exception, another exception occurred:'

/** The lines of a stack that name the errors behind the one that was thrown. */
export function causesIn(stack: string): string[] {
  return [...stack.split('\n').filter((line) => CAUSE_LINE.test(line)), ...pythonCauses(stack)]
}

/** Only `raise … from` counts: what is raised while handling an outage may be a bug in the handler. */
function pythonCauses(stack: string): string[] {
  const chain = stack.split(PYTHON_HANDLER).at(-1) ?? ''
  const tracebacks = chain.split(PYTHON_CAUSE).slice(0, -1)
  // Frames and their source are indented.
  return tracebacks.flatMap((traceback) => traceback.split('\n').filter((line) => /^\S/.test(line)))
}
