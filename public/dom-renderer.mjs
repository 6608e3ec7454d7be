// What xterm.js's DOM renderer needs in order to draw under our CSP, and as its WebGL one does.
// It reaches into private parts of xterm.js, whose version is pinned.

/**
 * @typedef {{ isInverse(): number, isBgDefault(): boolean, getCode(): number }} Cell
 * @typedef {(span: HTMLElement, bg: unknown, fg: unknown, cell: Cell, ...overrides: unknown[]) => boolean} Contrast
 * @typedef {{ _themeService: { colors: { background: unknown } }, _applyMinimumContrast: Contrast }} RowFactory
 * @typedef {{ get(text: string, bold: boolean, italic: boolean): number }} WidthCache
 * @typedef {{ _rowFactory: RowFactory, _widthCache: WidthCache }} Renderer
 */

/** `style/fonts.css` draws these. */
const SHAPES = [0xe0b4, 0xe0b6, 0xe0b8, 0xe0ba, 0xe0bc, 0xe0be];
/** Too little to see, but cells that differ in width never share a span. */
const HAIR = 1e-6;

/**
 * This is the one call that sees each span with its first cell.
 * @param {RowFactory} factory
 */
function mendSpans(factory) {
  const apply = factory._applyMinimumContrast;
  factory._applyMinimumContrast = function (span, bg, fg, cell, ...overrides) {
    const code = cell.getCode();
    if (SHAPES.includes(code)) span.dataset.shape = code.toString(16);
    else if ((code >= 0xe000 && code <= 0xf8ff) || code >= 0xf0000) span.dataset.icon = '';
    // For inverse text, it would check the foreground against itself, and so turn it grey.
    const drawn = cell.isInverse() && cell.isBgDefault() ? this._themeService.colors.background : fg;
    return apply.call(this, span, bg, drawn, cell, ...overrides);
  };
}

/**
 * Boxes and Powerline get no minimum contrast, and nor would text in the same span.
 * @param {WidthCache} cache
 */
function partGraphicsFromText(cache) {
  const { get } = cache;
  cache.get = function (text, bold, italic) {
    const code = text.charCodeAt(0);
    const width = get.call(this, text, bold, italic);
    if (code >= 0xe0a4 && code <= 0xe0d6) return width + HAIR * (code - 0xe000);
    return code >= 0x2500 && code <= 0x259f ? width + HAIR : width;
  };
}

let isMended = false;

/**
 * For all terminals at once.
 * @param {{ _core: { _renderService: { _renderer: { value: Renderer } } } }} terminal One that has just been opened.
 */
export function mendDomRenderer(terminal) {
  if (isMended) return;
  isMended = true;
  const renderer = terminal._core._renderService._renderer.value;
  mendSpans(Object.getPrototypeOf(renderer._rowFactory));
  partGraphicsFromText(Object.getPrototypeOf(renderer._widthCache));
}

/** The document, except that its `<style>` elements carry the page's CSP nonce. */
export function documentWithNonce() {
  const { nonce } = /** @type {HTMLScriptElement} */ (document.querySelector('script[nonce]'));
  const createElement = (/** @type {string} */ tag) => Object.assign(document.createElement(tag), tag === 'style' ? { nonce } : {});
  return new Proxy(document, {
    get(target, name) {
      const value = name === 'createElement' ? createElement : Reflect.get(target, name);
      return typeof value === 'function' ? value.bind(target) : value;
    },
  });
}
