// What a streamed answer costs the server and the page.
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { Chat } from '../../support/alshival/chat.ts';
import { prose } from '../../support/alshival/prose.ts';
import { ScriptedAgent } from '../../support/alshival/scripted-agent.ts';
import type { Turn } from '../../support/alshival/turn.ts';
import { chromiumLaunchOptions } from '../../support/chromium.ts';
import { Desktop } from '../../support/desktop.ts';
import { until } from '../../support/wait.ts';
import { onServer } from '../servers.ts';
import { cpuMsOf } from './cpu.ts';

/** A quick model's pace: 4 bytes every 20 ms, here for five seconds. */
const PACED = { chunks: 250, gapMs: 20 };
const PATIENCE_MS = 120_000;

async function duringTurn<T>(work: (chat: Chat, turn: Turn) => Promise<T>): Promise<T> {
  const agent = await ScriptedAgent.start();
  try {
    return await onServer({ env: { NEURAL_LABS_AGENT_COMMAND: agent.command } }, async (server) => {
      const chat = await Chat.create(server.person('alice'));
      await chat.send('Tell me everything');
      return work(chat, await agent.nextTurn());
    });
  } finally {
    await agent.close();
  }
}

/** The server's time for an answer in 4-byte chunks, which one page follows. */
export function answerCpuMs(bytes: number): Promise<number> {
  return duringTurn(async (chat, turn) => {
    const page = await chat.follow();
    return cpuMsOf(chat.person.server, async () => {
      await turn.stream(prose(bytes), 4);
      await turn.end();
      await page.changes.until('the end of the turn', () => page.messagesOf('chat').at(-1)?.phase === 'idle', PATIENCE_MS);
    });
  });
}

/** The percentage of the time for which the page's main thread works while an answer streams in below these rows. */
export function pageBusyShare(rows: number): Promise<number> {
  return duringTurn(async ({ person }, turn) => {
    for (let count = 0; count < rows; count += 2) {
      await turn.say(`Step **${count}** is next.`);
      await (await turn.startTool('Read', { count }))('Done');
    }
    const browser = await chromium.launch(chromiumLaunchOptions());
    try {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, extraHTTPHeaders: person.headers });
      const desktop = new Desktop(page);
      await page.goto(person.server.origin);
      // Outside the test runner `expect` waits only five seconds, too few for a page to start on a busy machine.
      await until('a prompt', async () => /\S/.test(await desktop.pane.text()), PATIENCE_MS);
      await page.getByRole('navigation', { name: 'Dock' }).getByRole('button', { name: 'Alshival' }).click();
      const shows = (text: string) => {
        const lastRow = () => page.evaluate(() => [...document.querySelectorAll('.chat-row')].at(-1)?.textContent);
        return until(`the page to show ${text}`, async () => (await lastRow())?.includes(text), PATIENCE_MS);
      };
      await turn.say('In short:\n\n');
      await shows('In short:');

      const devtools = await page.context().newCDPSession(page);
      await devtools.send('Performance.enable');
      const clocks = async () => {
        const { metrics } = await devtools.send('Performance.getMetrics');
        return Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
      };
      const before = await clocks();
      for (const chunk of prose(PACED.chunks * 4).match(/.{1,4}/gs) ?? []) {
        await turn.say(chunk);
        await sleep(PACED.gapMs);
      }
      await turn.say(' That is all.');
      await shows('That is all.');
      const after = await clocks();
      return (100 * (after.TaskDuration - before.TaskDuration)) / (after.Timestamp - before.Timestamp);
    } finally {
      await browser.close();
    }
  });
}
