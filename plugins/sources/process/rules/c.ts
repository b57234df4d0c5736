import { pattern, POSITION, type Rule } from './rule.js'

export const c: Rule[] = [
  {
    // src/ring.c:9:29: error: ‘capacity’ undeclared (first use in this function)
    // Basket.java:5: error: cannot find symbol
    triggers: ['error', 'ERROR', 'warning'],
    start: pattern`^(?=\S*[./])${POSITION}: (?:fatal )?(?<level>error|ERROR|warning): (?<message>.*)`,
    type: 'Compiler',
    phases: {
      // The gap is for a source line that is printed as it stands, above its caret.
      first: {
        accepts: [{ line: /^\s*[~^]+$/ }, { line: /^ {2}(?!File ")|^\t|^\S+: note: /, adjacent: true }],
        gap: 1,
      },
    },
  },
  {
    // collect2: error: ld returned 1 exit status
    triggers: ['error'],
    start: /^\S+: error: (?:ld returned|linker command failed)/,
    level: 'ignore',
  },
  {
    // main.c:(.text+0xf): undefined reference to `checksum'
    // /usr/bin/ld: cannot find -lcurl
    triggers: ['undefined reference', 'multiple definition', 'ld: cannot'],
    start:
      /^(?:\S*ld: )?(?:(?<file>[^\s:]+):(?<line>\d+)\S* |\S+: )?(?<message>(?:undefined reference to|multiple definition of|(?<=ld: )cannot) .*)/,
    preamble: /(?<=^|\n).*: in function .*:\n$/,
    type: 'Linker',
  },
  {
    // terminate called after throwing an instance of 'std::out_of_range'
    //   what():  no slot 4
    triggers: ['terminate called'],
    start: /^terminate called after throwing an instance of '(?<type>.*)'/,
    phases: { first: { accepts: [{ line: /^\s+what\(\): +(?<message>.*)/, next: 'end' }] } },
  },
  {
    // pack: src/ring.c:12: push: Assertion `size < capacity' failed.
    triggers: ['Assertion'],
    start: pattern`^\S+: ${POSITION}: .*: (?<message>Assertion .* failed)\.$`,
    type: 'Assertion',
  },
  {
    // ==2869==ERROR: AddressSanitizer: heap-use-after-free on address 0x602000000010 at pc 0x55ad2b1da1d2
    //     #0 0x55ad2b1da1d1 in main /app/ring.c:2
    triggers: ['ERROR'],
    start: /^==\d+==ERROR: (?<type>\w+Sanitizer): (?<message>.*?)(?: on (?:unknown )?(?:address )?0x.*)?$/,
    phases: {
      first: {
        accepts: [
          { line: pattern`^\s+#\d+ 0x\w+ in .* ${POSITION}$` },
          { line: /^\s+#\d+ 0x/ },
          { line: /^SUMMARY: /, next: 'shadow' },
        ],
        gap: 8,
      },
      shadow: { accepts: [{ line: /^Shadow byte|^ {2}|^=>0x/ }, { line: /^==\d+==ABORTING/, next: 'end' }] },
    },
  },
  {
    // ring.c:4:12: runtime error: signed integer overflow
    triggers: ['error'],
    start: pattern`^${POSITION}: (?<type>runtime error): (?<message>.*)`,
  },
  {
    // Segmentation fault (core dumped)
    // ./start.sh: line 3:    41 Segmentation fault      ./pack
    triggers: ['Segmentation fault'],
    start: /^(?:\S+: line \d+: +\d+ )?(?<message>Segmentation fault)(?:$|:? +[(\d]| {2})/,
    type: 'Crash',
  },
]
