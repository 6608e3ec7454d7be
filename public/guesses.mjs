// Reads the cursor's row for `app/model/src/prediction`, and draws its guesses over xterm.js, never in it.

/**
 * @typedef {import('../end2end/support/emulator.ts').Terminal} Terminal
 * @typedef {ReturnType<Terminal['buffer']['active']['getNullCell']>} Cell
 * @typedef {{ css: string }} Colour
 * @typedef {{ foreground: Colour, background: Colour, cursor: Colour, cursorAccent: Colour, ansi: Colour[] }} Colours
 * @typedef {{ coreService: { isCursorHidden: boolean }, screenElement: HTMLElement, _themeService: { colors: Colours } }} Core
 * @typedef {Terminal & { _core: Core, options: { fontSize: number, fontFamily: string }, dimensions: { css: { cell: { width: number, height: number } } } }} Drawn
 */

const RGB = 0x1000000;
const BRIGHT_BLACK = 8;
/** The numbers for each cell: its letter, its two colours, and whether it is faint. */
const CELL_NUMBERS = 4;
const BORDER = /^[\s\u2500-\u259f]*$/;

/** @param {Cell} cell */
function isFaint(cell) {
  const colour = cell.getFgColor();
  if (cell.isDim()) return true;
  if (cell.isFgPalette()) return colour === BRIGHT_BLACK || (colour >= 236 && colour <= 247);
  const parts = [colour >> 16, (colour >> 8) & 255, colour & 255];
  return cell.isFgRGB() && Math.max(...parts) - Math.min(...parts) < 32 && Math.min(...parts) > 64 && Math.max(...parts) < 176;
}

/** @param {Cell} cell */
function numbersOf(cell) {
  const text = cell.getChars() || ' ';
  const colour = (/** @type {boolean} */ isDefault, /** @type {boolean} */ isRgb, /** @type {number} */ value) => (isDefault ? -1 : value + (isRgb ? RGB : 0));
  return [
    cell.getWidth() === 1 && text.length === 1 ? text.replace('\xa0', ' ').charCodeAt(0) : 0,
    colour(cell.isFgDefault(), cell.isFgRGB(), cell.getFgColor()),
    colour(cell.isBgDefault(), cell.isBgRGB(), cell.getBgColor()),
    Number(isFaint(cell)),
  ];
}

export class Guesses {
  #terminal;
  #marks;
  #overlay = Object.assign(document.createElement('span'), { className: 'predicted', ariaHidden: 'true' });

  /** @param {Drawn} terminal @param {import('./marks.mjs').Marks} marks */
  constructor(terminal, marks) {
    this.#terminal = terminal;
    this.#marks = marks;
  }

  /** Agents hide the real cursor, and draw their own as one inverse cell. */
  #cursor() {
    const buffer = this.#terminal.buffer.active;
    const real = { row: buffer.baseY + buffer.cursorY, column: buffer.cursorX };
    if (!this.#terminal._core.coreService.isCursorHidden) return real;
    const cell = buffer.getNullCell();
    for (let row = buffer.length - 1; row >= buffer.baseY; row--) {
      const line = buffer.getLine(row);
      const isInverse = (/** @type {number} */ column) => column >= 0 && line?.getCell(column, cell)?.isInverse();
      for (let column = 0; column < this.#terminal.cols; column++) {
        if (isInverse(column) && !isInverse(column - 1) && !isInverse(column + 1)) return { row, column };
      }
    }
    return real;
  }

  /** Its row, its cursor, whether the screen is the alternate, whether text is below, the prompt's two, and its cells. */
  line() {
    const buffer = this.#terminal.buffer.active;
    const { row, column } = this.#cursor();
    const below = buffer.getLine(row + 1);
    const isBar = below?.getCell(0)?.getBgColor() !== buffer.getLine(row)?.getCell(0)?.getBgColor() || below?.getCell(0)?.isInverse();
    const hasTextBelow = !isBar && !BORDER.test(below?.translateToString() ?? '');
    const numbers = [row, column, Number(buffer.type !== 'normal'), Number(hasTextBelow), ...this.#marks.prompt(row)];
    const line = buffer.getLine(row);
    const cell = buffer.getNullCell();
    for (let index = 0; index < this.#terminal.cols; index++) numbers.push(...numbersOf(line?.getCell(index, cell) ?? cell));
    return Int32Array.from(numbers);
  }

  /** @param {number} row @param {number} column @param {Int32Array} cells @param {number} cursor @param {boolean} isLate */
  draw(row, column, cells, cursor, isLate) {
    const { _core: core, dimensions, options, buffer, rows } = this.#terminal;
    const top = row - buffer.active.viewportY;
    if (top < 0 || top >= rows) return this.erase();
    const { colors } = core._themeService;
    const css = (/** @type {number} */ colour, /** @type {Colour} */ usual) =>
      colour >= RGB ? `#${(colour - RGB).toString(16).padStart(6, '0')}` : (colors.ansi[colour] ?? usual).css;
    const { width, height } = dimensions.css.cell;
    const spans = Array.from({ length: cells.length / CELL_NUMBERS }, (_, index) => {
      const [letter, foreground, background] = cells.subarray(index * CELL_NUMBERS);
      const span = Object.assign(document.createElement('span'), { textContent: String.fromCharCode(letter || 32) });
      Object.assign(span.style, { width: `${width}px`, color: css(foreground, colors.foreground), background: css(background, colors.background) });
      if (column + index === cursor) span.dataset.cursorStyle = options.cursorStyle;
      return span;
    });
    const overlay = this.#overlay;
    overlay.replaceChildren(...spans);
    overlay.classList.toggle('is-late', isLate);
    Object.assign(overlay.dataset, { row, col: column, cursor });
    Object.assign(overlay.style, { left: `${column * width}px`, top: `${top * height}px`, font: `${options.fontSize}px/${height}px ${options.fontFamily}` });
    overlay.style.setProperty('--cursor', colors.cursor.css);
    overlay.style.setProperty('--under-cursor', colors.cursorAccent.css);
    core.screenElement.append(overlay);
  }

  erase() {
    this.#overlay.remove();
  }
}
