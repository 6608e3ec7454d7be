// Where xterm.js is made to behave as `server/screen` does. The tests' emulators load this too.
// It reaches into private parts of xterm.js, whose version is pinned.
import { WIDE, ZERO_WIDTH } from './widths.mjs';

/**
 * @typedef {import('../end2end/support/emulator.ts').Terminal} Terminal
 * @typedef {{ scrollTop: number, scrollBottom: number, ybase: number, savedY: number }} Grid
 * @typedef {{ buffer: Grid, scroll(fill: unknown): void }} BufferService
 * @typedef {{ _eraseAttrData(): unknown, markRangeDirty(first: number, last: number): void }} InputHandler
 * @typedef {{ _bufferService: BufferService, _inputHandler: InputHandler }} Core
 */

/** @param {Terminal} terminal */
const coreOf = (terminal) => /** @type {Terminal & { _core: Core }} */ (terminal)._core;

/** Past the second plane, nearly all is one long range, which is searched for. */
const LOOKED_UP = 0x20000;
const widths = new Uint8Array(LOOKED_UP).fill(1).fill(0, 0, 0x20).fill(0, 0x7f, 0xa0);
for (const [first, last] of ZERO_WIDTH) widths.fill(0, first, last + 1);
for (const [first, last] of WIDE) widths.fill(2, first, last + 1);
const [farZeroWidth, farWide] = [ZERO_WIDTH, WIDE].map((ranges) => ranges.filter(([, last]) => last >= LOOKED_UP));

/** @param {number} code */
function wcwidth(code) {
  if (code < LOOKED_UP) return /** @type {0 | 1 | 2} */ (widths[code]);
  const holds = (/** @type {number[]} */ [first, last]) => first <= code && code <= last;
  if (farWide.some(holds)) return 2;
  return farZeroWidth.some(holds) ? 0 : 1;
}

/**
 * xterm.js packs a width above one bit, which says that the character joins the cell before it.
 * @param {number} code
 * @param {number} before
 */
function charProperties(code, before) {
  const [own, cell] = [wcwidth(code), (before >> 1) & 3];
  return own === 0 && cell > 0 ? (cell << 1) | 1 : own << 1;
}

/**
 * CSI S scrolls as line feeds would, so rows that leave the top of the screen are kept.
 * @param {Terminal} terminal
 * @param {number} count
 */
function scrollUp(terminal, count) {
  const { _bufferService: service, _inputHandler: handler } = coreOf(terminal);
  const { buffer } = service;
  const keptBefore = buffer.ybase;
  for (let left = Math.min(count, buffer.scrollBottom + 1 - buffer.scrollTop); left > 0; left--) {
    service.scroll(handler._eraseAttrData());
  }
  buffer.savedY += buffer.ybase - keptBefore;
  handler.markRangeDirty(buffer.scrollTop, buffer.scrollBottom);
  return true;
}

/** @param {Terminal} terminal */
export function matchHost(terminal) {
  terminal.unicode.register({ version: 'host', wcwidth, charProperties });
  terminal.unicode.activeVersion = 'host';
  terminal.parser.registerCsiHandler({ final: 'S' }, ([count]) => scrollUp(terminal, Number(count) || 1));
}
