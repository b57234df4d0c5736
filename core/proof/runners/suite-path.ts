/** Every name repeats its suites, so without a limit a report could be far larger than the output. */
const MAX_PREFIX_LENGTH = 500

export const qualifiedName = (suite: string, name: string, separator = ' > '): string =>
  suite ? suite.slice(0, MAX_PREFIX_LENGTH) + separator + name : name

/** The suites that are open at one line of an indented list of tests. */
export class SuitePath {
  readonly #open: { indent: number; name: string }[] = []

  open(indent: number, name: string): void {
    this.#open.push({ indent, name: this.nameAt(indent, name) })
  }

  isOpenAt(indent: number): boolean {
    return this.#open.some((suite) => suite.indent === indent)
  }

  /** The full name of a line at this indent, which closes the suites that it is not inside. */
  nameAt(indent: number, name: string): string {
    while ((this.#open.at(-1)?.indent ?? -1) >= indent) this.#open.pop()
    return qualifiedName(this.#open.at(-1)?.name ?? '', name)
  }
}
