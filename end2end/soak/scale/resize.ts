// What it costs to rewrap a scrollback that is all one line.
import { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';
import { peakMemoryMiB } from '../crowd/footprint.ts';
import { onServer } from '../servers.ts';

const WIDE = { cols: 500, rows: 50 };
const LINE_BYTES = 5_000_000;
/** Echoes keys, until a line asks it to print. */
const PRINTER = String.raw`sh -c 'echo ready; read line; head -c ${LINE_BYTES} /dev/zero | tr "\0" x; printf end; exec cat'`;
const PATIENCE_MS = 120_000;

export interface ResizeCost {
  grownMiB: number;
  /** In another person's terminal. */
  worstEchoMs: number;
}

/** Types a key and rubs it out, and gives the longer of the two waits. */
async function echoMs(viewer: Viewer): Promise<number> {
  let worst = 0;
  for (const key of ['k', '\x7f']) {
    const [sequence, sentAt] = [viewer.sequence, performance.now()];
    viewer.type(key);
    await viewer.changes.until('an echo', () => viewer.sequence > sequence, PATIENCE_MS);
    worst = Math.max(worst, performance.now() - sentAt);
  }
  return worst;
}

export function resizeLongLine(cols: number): Promise<ResizeCost> {
  return onServer({ args: ['--shell', PRINTER] }, async (server) => {
    const [alice, bob] = [server.person('alice'), server.person('bob')];
    const printer = await Viewer.connect(alice, (await alice.createTerminal(WIDE)).id, WIDE);
    const bystander = await Viewer.connect(bob, (await bob.createTerminal()).id);
    for (const viewer of [printer, bystander]) await viewer.waitForText('ready');
    printer.type('\r');
    await until('the line to be printed', () => printer.sequence > LINE_BYTES && printer.text().includes('end'), PATIENCE_MS);

    const before = peakMemoryMiB(server);
    const resize = async () => {
      printer.send({ type: 'resize', cols, rows: WIDE.rows });
      await printer.changes.until('the new layout', () => printer.messagesOf('layout').length, PATIENCE_MS);
      await echoMs(printer);
      // A newcomer's snapshot needs all of the rewrapping done.
      await Viewer.connect(alice, printer.terminalId);
    };
    let isResized = false;
    let worstEchoMs = 0;
    const keepTyping = async () => {
      while (!isResized) worstEchoMs = Math.max(worstEchoMs, await echoMs(bystander));
    };
    await Promise.all([keepTyping(), resize().finally(() => (isResized = true))]);
    return { grownMiB: peakMemoryMiB(server) - before, worstEchoMs };
  });
}
