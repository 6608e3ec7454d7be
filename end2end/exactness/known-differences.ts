// Corners of xterm.js that the server does not follow, or that no bytes can restore. The generator
// leaves out exactly the steps that lead into one; the comparison itself is never relaxed.
import { BG_EXTENDED, FG_UNDERLINE, tabStops, type Core, type Line } from './internals.ts';
import type { Size, Stream } from './steps.ts';
import { Viewer } from './viewer.ts';

const RESTORES = /^\x1b(8|\[u|\[\?104[89]l)$/;
const JOINS_OR_REPEATS = /^([\p{Mark}\u200d\u{e0067}]|\x1b\[\d*b)$/u;
const TAB_INTERVAL = 8;

const upTo = (length: number) => Array.from({ length }, (_, index) => index);
const grids = ({ buffers }: Core) => [buffers.normal, buffers.alt];
const allRows = (core: Core) => grids(core).flatMap(({ lines }) => upTo(lines.length).map((y) => lines.get(y)));
const someCell = (core: Core, applies: (line: Line, x: number) => unknown) =>
  allRows(core).some((line) => upTo(core.cols).some((x) => applies(line, x)));
const cursorRow = ({ buffers: { active } }: Core) => active.lines.get(active.ybase + active.y);
const justPrintedWidth = (core: Core) => (core._inputHandler._parser.precedingJoinState >> 1) & 3;
const isEmpty = (line: Line, x: number) => !line.getString(x) && line.getWidth(x) === 1;
/** Erasing leaves nothing but a background colour. */
const isErased = (line: Line, x: number) => isEmpty(line, x) && !line.getFg(x) && line.getBg(x) >>> 26 === 0;

/** Asked before a piece of output. */
const OUTPUT: Record<string, (core: Core, output: string, followsResize: boolean) => boolean> = {
  // xterm.js saves the flags that say "underlined" and "has a shape or link", but not the shape or
  // the link, so a restore leaves the pen at odds with itself.
  'restoring the cursor across a change of underline, or inside a link'(core, output) {
    const { normal, active } = core.buffers;
    const saved = (output.endsWith('1049l') ? normal : active).savedCurAttrData;
    const pen = core._inputHandler._curAttrData;
    const differs = (saved.fg ^ pen.fg) & FG_UNDERLINE || (saved.bg ^ pen.bg) & BG_EXTENDED;
    return RESTORES.test(output) && Boolean(differs || pen.extended.urlId);
  },
  // The same flags without their contents go into every cell.
  'the alignment pattern with an underline or a link': (core, output) =>
    output === '\x1b#8' && Boolean(core._inputHandler._curAttrData.bg & BG_EXTENDED),
  // xterm.js changes the blinking alone.
  'a cursor shape above 6': (_, output) => /^\x1b\[([7-9]|\d\d) q$/.test(output),
  // It shows as `|`, which a snapshot that prints it again turns into `f`.
  '`]` in the Dutch character set': ({ _charsetService: { charsets, glevel } }, output) =>
    output === ']' && charsets[glevel]?.[']'] === '|',
  // In these two, xterm.js acts on whatever cell is now before the cursor.
  'a mark or a repeat parted from its character by a resize': (core, output, followsResize) =>
    JOINS_OR_REPEATS.test(output) && followsResize && justPrintedWidth(core) > 0,
  'a mark or a repeat after a wide character dropped at the margin, with wrapping off': (core, output) =>
    JOINS_OR_REPEATS.test(output) &&
    !core.coreService.decPrivateModes.wraparound &&
    core.buffers.active.x === core.cols - 1 &&
    justPrintedWidth(core) === 2,
  // The marks of each dropped copy pile up in the same way.
  'repeating a wide character that has marks, with wrapping off': (core, output) =>
    /^\x1b\[\d*b$/.test(output) &&
    !core.coreService.decPrivateModes.wraparound &&
    justPrintedWidth(core) === 2 &&
    [...cursorRow(core).getString(core.buffers.active.x - 2)].length > 1,
};

/** Asked after every step. */
const STATES: Record<string, (core: Core) => boolean> = {
  // xterm.js puts the mark outside the row and the cursor one further.
  'a mark with nothing to join while a wrap is pending': ({ buffers, cols }) => buffers.active.x > cols,
  // What xterm.js leaves of the first one depends on how the output was chunked.
  'a wide character dropped after another at the margin, with wrapping off': (core) =>
    core.buffers.active.x === core.cols - 1 &&
    (justPrintedWidth(core) === 2 || isEmpty(cursorRow(core), core.cols - 1)) &&
    cursorRow(core).getWidth(core.cols - 2) === 2,
  // xterm.js keeps the right half, which comes back as a blank.
  'inserting between the halves of a wide character': (core) =>
    someCell(core, (line, x) => !line.getWidth(x) && !line.getString(x) && line.getWidth(x - 1) !== 2),
  // With wrapping off, text can land on a right half in the last column, and only there.
  'moving a wide character whose right half holds text away from the margin': (core) =>
    someCell(core, (line, x) => x < core.cols - 2 && line.getWidth(x) === 2 && line.getString(x + 1)),
  // Painting one such cell takes a neighbour that is something else.
  'a row of nothing but styled leftovers of wide characters': (core) =>
    allRows(core).some((line) => upTo(core.cols).every((x) => isEmpty(line, x) && !isErased(line, x))),
  // Only printing makes a wrap pending, and only erasing the whole row keeps it so.
  'a wrap pending after an empty cell, unless the whole row is erased'(core) {
    const [line, cols] = [cursorRow(core), core.cols];
    const isLikeFirst = (x: number) => isErased(line, x) && line.getBg(x) === line.getBg(0);
    return core.buffers.active.x === cols && isEmpty(line, cols - 1) && !upTo(cols).every(isLikeFirst);
  },
  // Each screen has its own region, but they share the mode and the cursor.
  'a switch of screens that leaves the cursor outside the region in origin mode'(core) {
    const { y, scrollTop, scrollBottom } = core.buffers.active;
    return core.coreService.decPrivateModes.origin && (y < scrollTop || y > scrollBottom);
  },
  // It restores to the last row alike, until scrolling or a resize brings that line into view.
  'a saved cursor left below the screen by a resize or by erasing the scrollback': (core) =>
    grids(core).some((grid) => grid.savedY >= grid.ybase + core.rows),
  // xterm.js saves only slots that were ever designated, and a soft reset forgets which those are.
  'a saved cursor that holds more character set slots than a soft reset left': (core) =>
    core.buffers.active.savedCharsets.length > core._charsetService.charsets.length,
  // After the grid loses rows, xterm.js lets the next alternate screen keep that many old lines.
  'scrollback on the alternate screen': ({ buffers }) => buffers.alt.ybase > 0,
};

/** Asked before a resize. */
const RESIZES: Record<string, (core: Core, to: Size) => boolean> = {
  // xterm.js keeps the cells past the new edge, and deleting or widening shows them again.
  'narrowing the alternate screen': ({ buffers, cols }, to) =>
    buffers.active === buffers.alt && to.cols < cols,
  // xterm.js makes room by dropping rows from the bottom, even ones that it is still rewrapping.
  'narrowing a long line below the cursor while there is no scrollback'({ buffers: { normal }, cols, rows }, to) {
    const isLong = (line: Line) => line.isWrapped || line.getTrimmedLength() > to.cols;
    const below = upTo(rows).slice(normal.y + 1).map((y) => normal.lines.get(y));
    return to.cols < cols && normal.ybase === 0 && below.some(isLong);
  },
  // No sequence can put either of these back there.
  'widening with a saved cursor past the right edge': (core, to) =>
    to.cols > core.cols && grids(core).some((grid) => grid.savedX >= core.cols),
  'resizing with custom tab stops, some past the right edge': (core) =>
    grids(core)
      .map(tabStops)
      .filter((stops) => stops.some((column) => column >= core.cols))
      .some((stops) => stops.some((column, index) => column !== index * TAB_INTERVAL)),
};

/** Where the first step that leads into a known difference is, or -1. */
function firstKnownDifference({ size, steps }: Stream): number {
  const viewer = new Viewer(size);
  const { core } = viewer;
  let followsResize = false;
  return steps.findIndex((step) => {
    const isKnown = Buffer.isBuffer(step)
      ? Object.values(OUTPUT).some((applies) => applies(core, step.toString(), followsResize))
      : Object.values(RESIZES).some((applies) => applies(core, step));
    if (isKnown) return true;
    const column = core.buffers.active.x;
    viewer.play([step]);
    followsResize = !Buffer.isBuffer(step) || (followsResize && core.buffers.active.x === column);
    return Object.values(STATES).some((applies) => applies(core));
  });
}

export function withoutKnownDifferences(stream: Stream): Stream {
  const index = firstKnownDifference(stream);
  if (index < 0) return stream;
  return withoutKnownDifferences({ ...stream, steps: stream.steps.toSpliced(index, 1) });
}
