// Random values that are usually close enough to right to get past parsing.
import type { Random } from '../../exactness/random.ts';
import { variants, type Field } from '../surface.ts';

const FRAGMENTS = [
  ...['', ' ', '\n', '\r', '\t', '\0', '\x03', '\x7f', '"', "'", '\\', '%', '%00', '/', '..', '.', '~', '&', '<b>', '{}', '(', '[', '*', '+?'],
  ...['\x1b', '\x1b[', '\x1b[200~', '\x1b[?1049h', '\x1b[6n', '\x1b]133;D;', '\x1b]7;file://', '\x1b[9999999b', '\x07'],
  ...['é', 'İ', 'ß', '世界', '🚀', '👩‍👩‍👧', '\u0301', '\u202e', '\ufeff', '\ud800', '\u{10ffff}'],
  ...['word', '@Alshival ', '```', '> ', '- ', '[a](b)', '|a|\n|-|\n', 'Ctrl+', 'Alt+', 'Shift+', 'Enter', 'F12'],
];
const NUMBERS = [0, 1, -1, 0.5, 2, 255, 256, 500, 65_535, 65_536, 2 ** 31, 2 ** 32 - 1, 2 ** 32, 2 ** 53, 2 ** 63 - 1024, 2 ** 64 - 2048, -(2 ** 62), 1e300];
/** Each side of the limits on names, ids and frames. */
const LENGTHS = [79, 80, 81, 128, 129, 200, 241, 1025, 4096, 65_536, 65_537];

export class Inventor {
  /** Real values for the fields of these names. */
  known: Record<string, unknown[]> = {};

  constructor(readonly random: Random) {}

  oneIn(count: number): boolean {
    return this.random.between(1, count) === 1;
  }

  text(): string {
    const text = this.random.several(6, () => this.random.pick(FRAGMENTS)).join('');
    return this.oneIn(10) ? ''.padEnd(this.random.pick(LENGTHS), text) : text;
  }

  bytes(): Buffer {
    const pattern = Buffer.from(this.random.several(64, () => this.random.between(0, 255)));
    return this.oneIn(10) ? Buffer.alloc(this.random.pick(LENGTHS), pattern) : pattern;
  }

  anything(): unknown {
    return this.random.pick([
      () => this.text(),
      () => this.text(),
      () => this.random.pick(NUMBERS),
      () => this.random.pick([null, true, false, [], {}]),
      () => [this.anything()],
      () => ({ [this.text()]: this.anything() }),
    ])();
  }

  object(fields: Field[]): Record<string, unknown> {
    const present = fields.filter(({ isOptional }) => !this.oneIn(isOptional ? 2 : 25));
    const object = Object.fromEntries(present.map((field) => [field.name, this.oneIn(12) ? this.anything() : this.valueOf(field)]));
    // A shell runs this field, so it is only ever a comment.
    if (typeof object.command === 'string' && object.command !== '') object.command = `# ${object.command.replace(/[\r\n]/g, '')}`;
    return object;
  }

  /** The value as JSON, or now and then something that is not. */
  json(value: unknown): Buffer {
    const json = Buffer.from(JSON.stringify(value));
    if (!this.oneIn(10)) return json;
    return this.random.pick([
      () => json.subarray(0, this.random.between(0, json.length - 1)),
      () => this.bytes(),
      () => Buffer.from('{"a":['.repeat(10_000)),
      () => Buffer.from(JSON.stringify(this.anything())),
    ])();
  }

  private valueOf({ name, type }: Field): unknown {
    const { random } = this;
    const item = /^Vec<(.*)>$/.exec(type)?.[1];
    if (item) return random.several(10, () => this.valueOf({ name, type: item, isOptional: false }));
    if (this.known[name]?.length && !this.oneIn(8)) return random.pick(this.known[name]);
    if (type === 'bool') return this.oneIn(2);
    if (/^[iu](\d+|size)$/.test(type)) return this.oneIn(2) ? random.between(0, 100) : random.pick(NUMBERS);
    const choices = [...variants(type).keys()];
    if (choices.length > 0) return random.pick(choices);
    return this.oneIn(2) ? `word${random.between(0, 1e6)}` : this.text();
  }
}
