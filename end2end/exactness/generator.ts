// Seeded streams on grids so small that most output meets a margin.
import { Random } from './random.ts';
import { stream, type Size, type Step, type Stream } from './steps.ts';

/** Gives one step for each character or sequence, so that each can be left out on its own. */
type Maker = (random: Random) => (string | Step)[];

const CSI = '\x1b[';
const NARROW = [...'abcqx#_~ é─', 'a\xad', '\ufeff', '\x7f'];
const WIDE = [...'漢字😀👩🏽🫠\u3000'];
const MARKS = [...'\u0301\u0308\u200d\ufe0f\u{e0067}'];
const INVALID_UTF8 = ['80', 'ff', 'c3', 'c0af', 'e6bc', 'eda080', 'f09f98', 'f4908080', 'e08080'];
const PRIVATE_MODES = [1, 2, 9, 12, 25, 45, 66, 1000, 1002, 1003, 1004, 1005, 1006, 1016, 2004, 2026, 2031];
const ATTRIBUTES = [
  ...['', 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 21, 22, 23, 24, 25, 27, 28, 29, 39, 49, 53, 55, 59, 221, 222],
  ...['4:0', '4:1', '4:2', '4:3', '4:4', '4:5', '4:9'],
];

const size = (random: Random): Size => ({ cols: random.between(2, 11), rows: random.between(2, 6) });
const count = (random: Random) => random.pick(['', 0, 1, 1, 2, 2, 3, 4, 5, 7, 20]);
const terminator = (random: Random) => random.pick(['\x07', '\x1b\\', '\x9c']);
const switched = (random: Random, mode: string | number) => `${CSI}${mode}${random.pick(['h', 'l'])}`;
const oneOf = (...choices: string[]): Maker => (random) => [random.pick(choices)];
const counted = (...finals: string[]): Maker => (random) => [CSI + count(random) + random.pick(finals)];

function color(random: Random): string {
  const [r, g, b] = [0, 0, 0].map(() => random.pick([0, 7, 15, 99, 255, 300]));
  const forms = [`;5;${r}`, `:5:${r}`, `;2;${r};${g};${b}`, `:2::${r}:${g}:${b}`, `:2:${r}:${g}:${b}`];
  const basic = random.pick([30, 40, 40, 90, 100]) + random.between(0, 7);
  return random.pick([`${basic}`, random.pick([38, 48, 58]) + random.pick(forms)]);
}

const ascii: Maker = (random) => random.several(14, () => random.pick([...'abcdefgh ']));
const text: Maker = (random) =>
  random.several(6, () => random.pick(random.pick([NARROW, NARROW, WIDE, WIDE, MARKS])));
const newline = oneOf('\r\n');
const control = oneOf(...'\r\n\b\b\t\v\f\0\x07\x84\x85', '\x1bD', '\x1bE', '\x1bM', '\x1bM');
const position: Maker = (random) => [`${CSI}${count(random)};${count(random)}${random.pick([...'Hf'])}`];
const move = counted(...'ABCDEFG`adeIZ');
const pen: Maker = (random) => [
  `${CSI}${random.several(3, () => random.pick([random.pick(ATTRIBUTES), color(random)])).join(';')}m`,
];
const link: Maker = (random) => [
  `\x1b]8;${random.pick([';', ';', ';http://a/', 'id=1;http://b/;é', 'x=y:id=2;c'])}${terminator(random)}`,
];
const erase: Maker = (random) => [
  CSI + random.pick(['', '', '?']) + random.pick(['', 0, 1, 2, 3]) + random.pick([...'JKK']),
];
const protection = oneOf(`${CSI}1"q`, `${CSI}0"q`, `${CSI}2"q`);
const edit = counted(...'@@PPXXLMST^', ' @', ' A', "'}", "'~");
const repeat: Maker = (random) => [...text(random).slice(0, 2), `${CSI}${count(random)}b`];
const region: Maker = (random) => [`${CSI}${random.between(0, 3)};${random.between(0, 6)}r`];
const layoutMode: Maker = (random) => [switched(random, random.pick(['?6', '?7', '?7', '?45', 4, 20]))];
const otherMode: Maker = (random) => [
  random.pick([
    switched(random, `?${random.several(3, () => random.pick(PRIVATE_MODES)).join(';')}`),
    random.pick(['\x1b=', '\x1b>', `${CSI}${count(random)} q`]),
  ]),
];
const keyboard: Maker = (random) => [
  `${CSI}${random.pick([`>${count(random)}`, `<${count(random)}`, `=${count(random)};${random.pick(['', 1, 2, 3, 4])}`, '?'])}u`,
];
const screen: Maker = (random) => [switched(random, random.pick(['?47', '?1047', '?1049', '?1049']))];
const save = oneOf('\x1b7', '\x1b8', `${CSI}s`, `${CSI}u`, `${CSI}?1048h`, `${CSI}?1048l`);
const tabs = oneOf('\x1bH', '\x1bH', '\x88', `${CSI}g`, `${CSI}3g`, '\t');
const charset: Maker = (random) => [
  random.pick([
    `\x1b${random.pick([...'(()*+-./'])}${random.pick([...'000BBA4C5RQKYE6ZH7=1'])}`,
    random.pick(['\x0e', '\x0f', '\x1bn', '\x1bo', '\x1b|', '\x1b}', '\x1b~', '\x1b%G']),
  ]),
  ...random.several(3, () => String.fromCharCode(random.pick([0x23, 0x40, 0x5b, 0x5f, 0x60, 0x7b]) + random.between(0, 3))),
];
const reset = oneOf('\x1bc', `${CSI}!p`, `${CSI}!p`, '\x1b#8');
const command: Maker = (random) => [
  `\x1b]${random.pick([
    ...['0;one', '2;tw;o ✓', '2;', '1;icon', '7;file:///tmp', '133;A', '52;c;eA=='],
    ...['4;1;#102030;2;rgb:a/b/c', '10;#abc;rgb:1234/5678/9abc', '104', '104;1', '110', '111'],
  ])}${terminator(random)}`,
];
const query = oneOf(`${CSI}c`, `${CSI}6n`, `${CSI}?7$p`, `${CSI}>q`, '\x1bP$qm\x1b\\', '\x1b]11;?\x07');
const invalid: Maker = (random) => [Buffer.from(random.pick(INVALID_UTF8), 'hex')];
/** Sequences that are ignored, interrupted or never finished. */
const broken = oneOf(
  ...['\x1bPq✓#0\x1b\\', '\x1b_G✓\x1b\\', '\x1b^pm\x1b\\', '\x1bXé', '\x1b_é', '\x1bP1é', '\x1bé', '\x1b(é'],
  ...[`${CSI}1?2m`, `${CSI}1?é2m`, `${CSI}3é`, `${CSI}2\r\nC`, `${CSI}3\x7f1m`, `${CSI}3\x18`, `${CSI}3${CSI}C`],
  ...['\x1b]2;lost\x18', '\x1b]2;lost\x1a', '\x1b]2;lost\x85', '\x1b]2;a\nb\x07', '\x9b32m', `${CSI}>4;2m`],
);
const resize: Maker = (random) => [size(random)];
const bytes: Maker = (random) => random.several(8, () => Buffer.of(random.between(0, 255)));

const PRINTING = [ascii, text, text, newline, control, position, move, pen];
const EDITING = [...PRINTING, erase, erase, edit, edit, protection, repeat, link, layoutMode];
const SETTINGS = [region, layoutMode, otherMode, keyboard, screen, save, tabs, charset, reset, command];

/** Each theme draws on a few makers, so that their combinations come up often. */
export const THEMES = {
  'text at the margins': [text, text, text, ascii, position, control, pen, repeat, layoutMode],
  'pens and links': [pen, pen, pen, link, link, text, ascii, newline, erase, save],
  editing: EDITING,
  'regions and modes': [...PRINTING, region, region, layoutMode, layoutMode, edit, screen, save],
  settings: [ascii, newline, position, pen, ...SETTINGS],
  'keyboard flags': [keyboard, keyboard, keyboard, screen, reset, save, ascii, position],
  'damaged output': [ascii, text, pen, invalid, invalid, broken, broken, query, command, bytes],
  reflow: [ascii, ascii, text, newline, newline, pen, link, resize],
  resizes: [...PRINTING, ascii, newline, erase, screen, save, tabs, region, resize, resize],
  everything: [...EDITING, ...SETTINGS, query, invalid, broken, resize],
} satisfies Record<string, Maker[]>;

export function generate(seed: string, makers: Maker[], length: number): Stream {
  const random = new Random(seed);
  const { cols, rows } = size(random);
  return stream(cols, rows, ...Array.from({ length }, () => random.pick(makers)(random)).flat());
}
