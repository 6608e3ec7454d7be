// How long Ctrl+C takes to bring the prompt back during a flood.
// ttyd runs only once in each measure: it is slow here, and the targets do not depend on it.
import { setTimeout as sleep } from 'node:timers/promises';
import { Link } from '../support/link.ts';
import { withPages } from './chromium.ts';
import type { Contender } from './contender.ts';
import { median, repeat, type Bench, type Measure } from './measure.ts';
import { NeverSeen, PROMPT } from './shell.ts';

export const SLOW_LINK = { bytesPerSecond: 100_000, roundTripMs: 100 };
/** A server that fills every queue on the slow link could otherwise take a minute. */
const PATIENCE_MS = 8000;

export const floodSeconds = ({ quick }: Bench) => (quick ? 1 : 3);

export const interruptInChromium: Measure = (bench) =>
  withPages(bench, async (pages) => {
    const interrupt = (contender: Contender) =>
      pages.visit(contender, async (page) => {
        await page.keyboard.type('yes');
        await page.time('Enter', 'y\ny');
        // Held early, so that only one key event is timed.
        await Promise.all([sleep(floodSeconds(bench) * 1000), page.keyboard.down('Control')]);
        return page.time('c', PROMPT);
      });
    return [
      {
        label: `Ctrl+C to prompt after ${floodSeconds(bench)} s of \`yes\`, in Chromium`,
        unit: 'ms',
        ours: median(await repeat(bench, 3, () => interrupt(bench.ours))),
        ttyd: await interrupt(bench.ttyd),
        target: { atMost: 150 },
        note: ['ttyd ran once', pages.oddGrids()].filter(Boolean).join('; '),
      },
    ];
  });

async function interruptOverLink(bench: Bench, contender: Contender): Promise<number> {
  const link = await Link.open(contender.port);
  try {
    link.shape(SLOW_LINK);
    const shell = await contender.openShell(link.port);
    await shell.time('yes\r', 'y\r\ny');
    await sleep(floodSeconds(bench) * 1000);
    return await shell.time('\x03', PROMPT, PATIENCE_MS);
  } finally {
    await link.close();
  }
}

export const interruptOnSlowLink: Measure = async (bench) => {
  const ours = median(await repeat(bench, 3, () => interruptOverLink(bench, bench.ours)));
  const ttyd = await interruptOverLink(bench, bench.ttyd).catch((error) => {
    if (error instanceof NeverSeen) return error.message;
    throw error;
  });
  return [
    {
      label: 'Ctrl+C to prompt at the socket, over 100 KB/s with a 100 ms round trip',
      unit: 'ms',
      ours,
      ttyd,
      target: { atMost: 1000 },
      note: "the link is a relay that queues 512 KiB on top of the kernel's socket buffers; ttyd ran once",
    },
  ];
};
