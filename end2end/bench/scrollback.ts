// How long a page on a slow link waits for all of a terminal's scrollback.
import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { withChromium } from './chromium.ts';
import { median, repeat, type Measure } from './measure.ts';
import { behindLink, SAME_SHELL } from './ours.ts';
import { FINISHED, SAY_FINISHED } from './shell.ts';
import { Traffic } from './traffic.ts';

const LINES = 10_000;
const LINK = { bytesPerSecond: 2e6 / 8, roundTripMs: 40 };
const PATIENCE_MS = 10_000;

declare global {
  interface Window {
    socketOpenedAt?: number;
    /** When the buffer held every line. */
    wholeAt?: number;
  }
}

/** Runs in the page, before its own scripts. */
function timeScrollback(lines: string[]): void {
  window.WebSocket = new Proxy(WebSocket, {
    construct(Socket, args) {
      if (String(args[0]).includes('/api/v1/socket')) window.socketOpenedAt ??= performance.now();
      return Reflect.construct(Socket, args);
    },
  });
  const timer = setInterval(() => {
    const now = performance.now();
    const buffer = window.shownTerminal?.buffer.normal;
    if (!buffer || buffer.length < lines.length) return;
    const textAt = (row: number) => buffer.getLine(row)?.translateToString(true);
    for (let first = 0; first + lines.length <= buffer.length; first++) {
      if (!lines.every((line, index) => textAt(first + index) === line)) continue;
      window.wholeAt = now;
      return clearInterval(timer);
    }
  }, 10);
}

export const scrollback: Measure = (near) =>
  behindLink(SAME_SHELL, (ours, link) =>
    withChromium(async (pages) => {
      const path = near.samples.log(2);
      const lines = stripVTControlCharacters(readFileSync(path, 'utf8')).split('\n', LINES);
      await pages.findViewport('our', ours);

      const runs = await repeat({ ...near, ours }, 3, () =>
        pages.blank(ours, async (first, url) => {
          link.shape({});
          const traffic = new Traffic(first.page.context());
          await first.load(url);
          await first.keyboard.type(`head -n ${LINES} ${path}; ${SAY_FINISHED}`);
          await first.time('Enter', FINISHED);
          await traffic.idle();
          const later = await first.leave();
          link.cut();
          link.shape(LINK);

          await later.page.addInitScript(timeScrollback, lines);
          await later.load(url);
          const elapsed = await later.page.waitForFunction(
            (patienceMs) => {
              const openedAt = window.socketOpenedAt!;
              return window.wholeAt ? window.wholeAt - openedAt : performance.now() - openedAt > patienceMs && Infinity;
            },
            PATIENCE_MS,
            { polling: 100 },
          );
          return Number(await elapsed.jsonValue());
        }),
      );
      return [
        {
          label: `${LINES.toLocaleString('en')} lines of scrollback whole after joining, at 2 Mbit/s with a 40 ms round trip`,
          unit: 'ms',
          ours: median(runs) > PATIENCE_MS ? { over: PATIENCE_MS } : median(runs),
          ttyd: 'cannot',
          target: { atMost: 2000 },
          note: pages.oddGrids(),
        },
      ];
    }),
  );
