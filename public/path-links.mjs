// Paths in a terminal's output, as links. It reaches into private parts of xterm.js, whose version is pinned.
import { findFiles } from './calls.mjs';
import { guessPaths } from './path-guesses.mjs';

/**
 * @typedef {import('../end2end/support/emulator.ts').Terminal} Headless
 * @typedef {{ x: number, y: number }} Cell Counted from 1, as xterm.js has it for links.
 * @typedef {{ text: string, line?: number, range: { start: Cell, end: Cell }, activate(): void }} Link
 * @typedef {{ _oscLinkService: { getLinkData(id: number): { uri: string } | undefined } }} Core
 * @typedef {Headless & { element: HTMLElement, _core: Core, hasSelection(): boolean, registerLinkProvider(provider: object): void }} Terminal
 * @typedef {import('./path-guesses.mjs').Guess} Guess
 */

/** Of a wrapped line, the rows on each side of the one that is pointed at. */
const REACH = 8;
const MOST_PATHS = 64;
const ANSWER_LASTS_MS = 3000;
/** A second click selects the word instead. */
const DOUBLE_CLICK_MS = 250;

/** @param {Terminal} terminal @param {number} row */
function readLine(terminal, row) {
  const buffer = terminal.buffer.active;
  let [first, last] = [row, row];
  while (first > row - REACH && buffer.getLine(first)?.isWrapped) first--;
  while (last < row + REACH && buffer.getLine(last + 1)?.isWrapped) last++;
  let text = '';
  /** @type {(Cell & { linkId: number })[]} One for each UTF-16 unit. */
  const cells = [];
  for (let y = first; y <= last; y++) {
    for (let x = 0; x < terminal.cols; x++) {
      const cell = buffer.getLine(y)?.getCell(x);
      if (!cell?.getWidth()) continue;
      const inner = /** @type {{ hasExtendedAttrs(): number, extended: { urlId: number } }} */ (/** @type {unknown} */ (cell));
      text += cell.getChars() || ' ';
      while (cells.length < text.length) cells.push({ x: x + 1, y: y + 1, linkId: inner.hasExtendedAttrs() && inner.extended.urlId });
    }
  }
  const cursor = buffer.baseY + buffer.cursorY;
  return { text: text.trimEnd(), cells, hasCursor: first <= cursor && cursor <= last };
}

/**
 * The OSC 8 links that name a file.
 * @param {Terminal} terminal @param {number[]} ids @returns {Guess[]}
 */
function namedFiles(terminal, ids) {
  return [...new Set(ids)].flatMap((id) => {
    const uri = terminal._core._oscLinkService.getLinkData(id)?.uri ?? '';
    const [, path, line] = /^file:\/\/[^/]*(\/[^?#]*)(?:#L?(\d+))?/i.exec(uri) ?? [];
    try {
      return path ? [{ start: ids.indexOf(id), end: ids.lastIndexOf(id) + 1, path: decodeURIComponent(path), line: Number(line) || undefined }] : [];
    } catch {
      return [];
    }
  });
}

/**
 * Returns what takes a click. xterm.js would miss one that comes before the machine's answer, as every tap does.
 * @param {Terminal} terminal @param {import('./marks.mjs').Marks} marks
 * @param {() => string | undefined} terminalId Nothing while its files are not this person's to see.
 * @param {(path: string, line?: number) => void} open
 */
export function providePaths(terminal, marks, terminalId, open) {
  /** @type {{ question: string, at: number, answer: ReturnType<typeof findFiles> } | undefined} */
  let last;
  let clicks = 0;

  /** @param {number} row @returns {Promise<Link[]>} */
  async function linksOn(row) {
    const { text, cells, hasCursor } = readLine(terminal, row);
    const id = terminalId();
    // A tap on the prompt is for the keyboard.
    if (!id || hasCursor) return [];
    const all = [...namedFiles(terminal, cells.map(({ linkId }) => linkId)), ...guessPaths(text).filter(({ start }) => !cells[start].linkId)];
    const guesses = all.filter(({ start, end }) => cells[start].y <= row + 1 && row + 1 <= cells[end - 1].y);
    const [paths, folders] = [[...new Set(guesses.map(({ path }) => path))].slice(0, MOST_PATHS), marks.foldersOf(row)];
    if (paths.length === 0) return [];
    const question = JSON.stringify([paths, folders]);
    if (last?.question !== question || Date.now() - last.at > ANSWER_LASTS_MS) {
      last = { question, at: Date.now(), answer: findFiles(id, paths, folders).catch(() => []) };
    }
    const files = await last.answer;
    /** @type {Guess[]} */
    const taken = [];
    for (const guess of guesses) {
      const file = files[paths.indexOf(guess.path)];
      if (file && taken.every(({ start, end }) => end <= guess.start || guess.end <= start)) taken.push({ ...guess, path: file.path });
    }
    return taken.map(({ start, end, path, line }) => ({ text: path, line, range: { start: cells[start], end: cells[end - 1] }, activate() {} }));
  }

  let questions = 0;
  terminal.registerLinkProvider({
    /** @param {number} y @param {(links: Link[]) => void} answer */
    async provideLinks(y, answer) {
      // The pointer crosses many rows on its way, and xterm.js would take an old row's answer for the new one's.
      const own = ++questions;
      await new Promise((resolve) => setTimeout(resolve, 40));
      const links = own === questions ? await linksOn(y - 1) : [];
      if (own === questions) answer(links);
    },
  });

  return async (/** @type {MouseEvent} */ { clientX, clientY, detail }) => {
    const own = ++clicks;
    const screen = terminal.element.querySelector('.xterm-screen')?.getBoundingClientRect();
    if (!screen || detail > 1 || terminal.hasSelection()) return;
    const x = Math.floor(((clientX - screen.left) / screen.width) * terminal.cols) + 1;
    const row = Math.floor(((clientY - screen.top) / screen.height) * terminal.rows) + terminal.buffer.active.viewportY;
    const [links] = await Promise.all([linksOn(row), new Promise((resolve) => setTimeout(resolve, DOUBLE_CLICK_MS))]);
    const place = (/** @type {Cell} */ cell) => cell.y * terminal.cols + cell.x;
    const clicked = place({ x, y: row + 1 });
    const link = links.find(({ range }) => x <= terminal.cols && place(range.start) <= clicked && clicked <= place(range.end));
    if (link && own === clicks && !terminal.hasSelection()) open(link.text, link.line);
  };
}
