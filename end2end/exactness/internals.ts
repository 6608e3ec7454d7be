// The private parts of xterm.js that hold state which its public API does not show.
import type { Terminal } from '@xterm/headless';

/** Flags in the `fg` and `bg` words of a style. */
export const FG_UNDERLINE = 0x1000_0000;
export const BG_EXTENDED = 0x1000_0000;

export type Charset = Record<string, string> | undefined;

export interface Style {
  fg: number;
  bg: number;
  /** `_ext` packs the underline's shape and colour. Cells have these only with `BG_EXTENDED`. */
  extended: { _ext: number; urlId: number };
}

export interface Line {
  isWrapped: boolean;
  getString(column: number): string;
  getWidth(column: number): number;
  getFg(column: number): number;
  getBg(column: number): number;
  getExtended(column: number): Style['extended'];
  getTrimmedLength(): number;
}

export interface Grid {
  lines: { length: number; get(row: number): Line };
  x: number;
  y: number;
  /** The number of scrollback lines. */
  ybase: number;
  scrollTop: number;
  scrollBottom: number;
  tabs: Record<number, boolean>;
  savedX: number;
  savedY: number;
  savedCurAttrData: Style;
  savedCharsets: Charset[];
  savedGlevel: number;
  savedOriginMode: boolean;
  savedWraparoundMode: boolean;
}

export interface Link {
  id?: string;
  uri: string;
}

export interface ColorRequest {
  type: number;
  index?: number;
  color?: number[];
}

export interface Core {
  cols: number;
  rows: number;
  buffers: { normal: Grid; alt: Grid; active: Grid };
  coreService: {
    isCursorHidden: boolean;
    kittyKeyboard: object;
    modes: { insertMode: boolean };
    decPrivateModes: { origin: boolean; wraparound: boolean };
  };
  mouseStateService: { activeProtocol: string; activeEncoding: string };
  unicodeService: { wcwidth(codePoint: number): number };
  _charsetService: { charsets: Charset[]; glevel: number };
  _oscLinkService: { registerLink(link: Link): number; getLinkData(id: number): Link | undefined };
  _inputHandler: {
    _curAttrData: Style;
    _windowTitle: string;
    _parser: { precedingJoinState: number };
    parse(bytes: Uint8Array): void;
    onColor(listener: (requests: ColorRequest[]) => void): void;
  };
}

export function coreOf(terminal: Terminal): Core {
  return (terminal as unknown as { _core: Core })._core;
}

export function tabStops(grid: Grid): number[] {
  return Object.keys(grid.tabs).map(Number);
}
