// A flood on another machine behind a slow link, and how soon typing works after a restart.
import { setTimeout as sleep } from 'node:timers/promises';
import { Link } from '../support/link.ts';
import { Machine } from '../support/machine.ts';
import { floodSeconds, SLOW_LINK } from './interrupt.ts';
import { median, repeat, type Measure } from './measure.ts';
import { PROMPT, SHELL_COMMAND } from './shell.ts';

const KEY_GAP_MS = 100;
const WITHIN_A_SECOND = { unit: 'ms', ttyd: 'cannot', target: { atMost: 1000 } } as const;

export const remoteFlood: Measure = async (bench) => {
  const { ours } = bench;
  const link = await Link.open(ours.port);
  const machine = await Machine.add(ours.person, 'far', { via: link, shell: SHELL_COMMAND.join(' ') });
  try {
    link.shape(SLOW_LINK);
    const open = async () => ours.attach(await ours.createTerminal(machine.id));
    const runs = await repeat(bench, 3, async () => {
      const [loud, quiet] = [await open(), await open()];
      await loud.time('yes\r', 'y\r\ny');
      let worstEcho = 0;
      for (const end = performance.now() + floodSeconds(bench) * 1000; performance.now() < end; await sleep(KEY_GAP_MS)) {
        worstEcho = Math.max(worstEcho, await quiet.time('x', 'x'));
      }
      return { worstEcho, interrupt: await loud.time('\x03', PROMPT) };
    });
    return [
      { label: 'Ctrl+C to prompt on another machine, over 100 KB/s with a 100 ms round trip', ours: median(runs.map((run) => run.interrupt)), ...WITHIN_A_SECOND },
      { label: 'The worst echo in a second terminal there, during that flood', ours: Math.max(...runs.map((run) => run.worstEcho)), ...WITHIN_A_SECOND },
    ];
  } finally {
    await machine.stop();
    await link.close();
  }
};

export const restart: Measure = async (bench) => {
  const { ours } = bench;
  const count = bench.quick ? 10 : 100;
  const runs = await repeat(bench, 3, async () => {
    const ids: string[] = [];
    while (ids.length < count) ids.push(await ours.createTerminal());
    const shells = await Promise.all(ids.map((id) => ours.attach(id)));
    const typeAgain = async (id: string, index: number) => {
      await shells[index].closed();
      await (await ours.attach(id)).time('x', 'x');
      return performance.now();
    };
    const askedAt = performance.now();
    const [echoedAt] = await Promise.all([Promise.all(ids.map(typeAgain)), ours.person.server.restartInPlace()]);
    return Math.max(...echoedAt) - askedAt;
  });
  return [{ label: `From \`restart\` to an echo in the last of ${count} terminals`, ours: median(runs), ...WITHIN_A_SECOND }];
};
