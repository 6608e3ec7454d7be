// Everything that two viewers must agree on, as named strings.
import { BG_EXTENDED, tabStops, type Charset, type Grid, type Line, type Style } from './internals.ts';
import type { Viewer } from './viewer.ts';

export type State = Map<string, string>;

const UNDERLINE_COLOR = 0x03ff_ffff;
const SHOWN_DIFFERENCES = 4;

const hex = (word: number) => (word >>> 0).toString(16);

/** The two words hold both colours, their modes and every attribute. */
function style(viewer: Viewer, { fg, bg, extended }: Style): string {
  if (!(bg & BG_EXTENDED)) return `${hex(fg)} ${hex(bg)}`;
  const link = viewer.links.get(extended.urlId);
  return `${hex(fg)} ${hex(bg)} ${hex(extended._ext)} ${link?.id ?? ''} ${link?.uri ?? ''}`;
}

/** `|` parts cells, `/N` gives a width other than 1, and `<...>` starts a run of one style. */
function row(viewer: Viewer, line: Line): string {
  const parts = [line.isWrapped ? 'wrapped ' : ''];
  let [runFg, runBg, run] = [0, 0, '0 0'];
  for (let x = 0; x < viewer.core.cols; x++) {
    const [fg, bg, width] = [line.getFg(x), line.getBg(x), line.getWidth(x)];
    if (fg !== runFg || bg !== runBg || bg & BG_EXTENDED) {
      const next = style(viewer, { fg, bg, extended: line.getExtended(x) });
      if (next !== run) parts.push(`<${next}>`);
      [runFg, runBg, run] = [fg, bg, next];
    }
    parts.push(line.getString(x), width === 1 ? '|' : `/${width}|`);
  }
  return parts.join('');
}

const charset = (set: Charset) => (set ? Object.values(set).join('') : 'ASCII');

function addGrid(state: State, viewer: Viewer, name: string, grid: Grid): void {
  const { cols, rows } = viewer.core;
  const add = (part: string, ...values: unknown[]) => state.set(`${name} ${part}`, values.join(' '));
  add('lines', grid.lines.length, grid.ybase);
  for (let y = 0; y < grid.lines.length; y++) add(`row ${y}`, row(viewer, grid.lines.get(y)));
  // The hidden grid's row steers a resize. Its column is overwritten when it is shown again.
  if (grid.lines.length > 0) add('cursor row', grid.y);
  add('region', grid.scrollTop, grid.scrollBottom);
  add('tab stops', tabStops(grid).filter((column) => column < cols));
  // Restoring clamps the position to the screen.
  add('saved cursor', Math.min(grid.savedX, cols - 1), Math.min(grid.savedY - grid.ybase, rows - 1));
  add('saved pen', hex(grid.savedCurAttrData.fg), hex(grid.savedCurAttrData.bg & ~BG_EXTENDED));
  add('saved modes', grid.savedOriginMode, grid.savedWraparoundMode);
  add('saved charsets', grid.savedGlevel, Array.from(grid.savedCharsets, charset));
}

export function stateOf(viewer: Viewer): State {
  const { buffers, coreService, mouseStateService, _charsetService, _inputHandler } = viewer.core;
  const pen = _inputHandler._curAttrData;
  const parts = {
    'alternate screen': buffers.active === buffers.alt,
    // One past the last column is a pending wrap.
    'cursor column': buffers.active.x,
    'cursor hidden': coreService.isCursorHidden,
    pen: [style(viewer, pen), hex(pen.extended._ext & UNDERLINE_COLOR)],
    modes: [coreService.modes, { newline: viewer.emulator.terminal.options.convertEol }],
    'private modes and cursor shape': coreService.decPrivateModes,
    'keyboard flags': coreService.kittyKeyboard,
    mouse: [mouseStateService.activeProtocol, mouseStateService.activeEncoding],
    charsets: [_charsetService.glevel, [0, 1, 2, 3].map((g) => charset(_charsetService.charsets[g]))],
    title: _inputHandler._windowTitle,
    palette: [...viewer.palette].sort(([a], [b]) => a - b),
  };
  const state = new Map(Object.entries(parts).map(([name, part]) => [name, JSON.stringify(part)]));
  addGrid(state, viewer, 'main', buffers.normal);
  addGrid(state, viewer, 'alternate', buffers.alt);
  return state;
}

/** The first few differences, or nothing. */
export function differences(expected: State, actual: State): string | undefined {
  const names = [...expected.keys()].filter((name) => expected.get(name) !== actual.get(name));
  if (names.length === 0) return undefined;
  const show = (name: string) =>
    `${name}\n  never left: ${expected.get(name)}\n  restored:   ${actual.get(name)}`;
  return names.slice(0, SHOWN_DIFFERENCES).map(show).join('\n');
}

/** A link that some cell carries but that xterm.js could no longer open. */
export function deadLink({ core, links }: Viewer): string | undefined {
  for (const { lines } of [core.buffers.normal, core.buffers.alt]) {
    for (let y = 0; y < lines.length; y++) {
      for (let x = 0; x < core.cols; x++) {
        const { urlId } = lines.get(y).getExtended(x);
        if (urlId && !core._oscLinkService.getLinkData(urlId)) return links.get(urlId)?.uri;
      }
    }
  }
  return undefined;
}
