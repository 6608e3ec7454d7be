// A guest's emulator: someone else's grid, scaled to the window or panned within it.
import { documentWithNonce, mendDomRenderer } from './dom-renderer.mjs';
import { matchHost } from './emulator.mjs';

/**
 * @typedef {import('../end2end/support/emulator.ts').Terminal} Headless
 * @typedef {Headless & Parameters<typeof mendDomRenderer>[0] & { open(host: HTMLElement): void, options: { fontSize: number, theme: object } }} Terminal
 * @typedef {{ light: object, dark: object, fontFamily: string }} Look
 */

const LARGEST_FONT = 16;
/** Below this, text is panned unless the guest asks to see all of it. */
const READABLE_FONT = 11;
const SMALLEST_FONT = 3;
const SCROLLBAR = 10;
const FONT_PATIENCE_MS = 3000;

/**
 * @param {{ viewport: HTMLElement, host: HTMLElement, zoom: HTMLElement }} parts
 * @param {Look} look
 */
export async function openScreen({ viewport, host, zoom }, look) {
  const font = document.fonts.load(`1em ${look.fontFamily}`).catch(() => {});
  const xterm = await import(new URL('xterm.js', import.meta.url).href);
  await Promise.race([font, new Promise((resolve) => setTimeout(resolve, FONT_PATIENCE_MS))]);
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const theme = () => (dark.matches ? look.dark : look.light);
  /** @type {Terminal} */
  const terminal = new xterm.Terminal({
    allowProposedApi: true,
    disableStdin: true,
    documentOverride: documentWithNonce(),
    fontFamily: look.fontFamily,
    fontSize: LARGEST_FONT,
    // A link in someone else's output is not this page's to open.
    linkHandler: { activate() {} },
    logLevel: 'off',
    minimumContrastRatio: 4.5,
    scrollbar: { width: SCROLLBAR },
    showCursorImmediately: true,
    theme: theme(),
  });
  matchHost(terminal);
  terminal.open(host);
  mendDomRenderer(terminal);
  Object.assign(host, { xterm: terminal });
  // It would keep the Tab key, and raise a phone's keyboard.
  host.querySelector('textarea')?.setAttribute('disabled', '');
  dark.addEventListener('change', () => (terminal.options.theme = theme()));

  const grid = /** @type {HTMLElement} */ (host.querySelector('.xterm-screen'));
  let showsAll = false;
  let followsCursor = true;

  function followCursor() {
    if (!followsCursor) return;
    const { cursorX, cursorY } = terminal.buffer.active;
    const [width, height] = [grid.offsetWidth / terminal.cols, grid.offsetHeight / terminal.rows];
    viewport.scrollTo((cursorX + 3) * width - viewport.clientWidth, (cursorY + 2) * height - viewport.clientHeight);
  }

  function fit() {
    const scale = Math.min((viewport.offsetWidth - SCROLLBAR) / grid.offsetWidth, viewport.offsetHeight / grid.offsetHeight);
    const fitting = Math.floor(terminal.options.fontSize * scale * 2) / 2;
    terminal.options.fontSize = Math.min(LARGEST_FONT, Math.max(fitting, showsAll ? SMALLEST_FONT : READABLE_FONT));
    zoom.hidden = fitting >= READABLE_FONT;
    zoom.textContent = showsAll ? 'Zoom in' : 'Show all';
    followCursor();
  }

  zoom.addEventListener('click', () => {
    showsAll = !showsAll;
    followsCursor = true;
    fit();
  });
  // Until the guest pans elsewhere, and again once they have stopped for a while.
  let resuming = 0;
  for (const type of ['wheel', 'touchmove']) {
    viewport.addEventListener(type, () => {
      followsCursor = false;
      clearTimeout(resuming);
      resuming = window.setTimeout(() => (followsCursor = true), 10_000);
    }, { passive: true });
  }
  new ResizeObserver(fit).observe(viewport);
  terminal.onResize(fit);
  terminal.onWriteParsed(followCursor);
  return terminal;
}
