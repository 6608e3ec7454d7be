// What is reported as ended is gone, however the server went.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { Chat } from '../../support/alshival/chat.ts';
import { expect, test as base } from '../../support/alshival/fixtures.ts';
import { until } from '../../support/wait.ts';
import { processRuns, run } from '../server/shell.ts';

/** Shell text for a process that ignores hang-ups, and writes its id to a file in the workspace. */
const sleeper = (name: string) => `sh -c 'trap "" HUP; echo $$ >${name}.pid; exec sleep 600'`;

interface Sleepers {
  /** Waits until each has started. */
  started(...names: string[]): Promise<void>;
  running(): string[];
}

const test = base.extend<{ sleepers: Sleepers }>({
  sleepers: async ({ server }, use) => {
    const pids = new Map<string, number>();
    const running = () => [...pids].filter(([, pid]) => processRuns(pid)).map(([name]) => name);
    const started = async (...names: string[]) => {
      for (const name of names) {
        const file = join(server.workspace, `${name}.pid`);
        pids.set(name, await until(`${name} to start`, () => existsSync(file) && Number(readFileSync(file, 'utf8'))));
      }
    };
    await use({ started, running });
    for (const name of running()) process.kill(pids.get(name)!, 'SIGKILL');
  },
});

test.use({ plainShell: true });

test.describe('with an agent that has a child', () => {
  test.use({ settings: { NEURAL_LABS_AGENT_COMMAND: `sh -c 'trap "" HUP; sleep 600 & echo $! >tool.pid; echo $$ >agent.pid; wait'` } });

  for (const [name, hostDies, survivors] of [
    ["the server's crash ends jobs, but for sessions of their own", false, ['job', 'detached', 'daemon', 'tmux']],
    ["a start after the host's crash too ends all that was left, but for sessions of their own", true, ['detached', 'daemon', 'tmux']],
  ] as const) {
    test(name, async ({ server, admin, chat, sleepers }) => {
      await chat.run(`${sleeper('finished')} >/dev/null 2>&1 &`);
      await chat.start(`${sleeper('background')} & setsid ${sleeper('detached')} & ${sleeper('command')}`);
      const shell = await admin.join(await admin.createTerminal());
      await run(shell, `nohup ${sleeper('job')} & setsid ${sleeper('daemon')} & true`);
      await run(shell, `tmux -S tmux.socket new -d ${sleeper('tmux')}`);
      await sleepers.started('finished', 'background', 'command', 'agent', 'tool', 'job', 'detached', 'daemon', 'tmux');

      if (hostDies) server.pids.forEach((pid) => process.kill(pid, 'SIGKILL'));
      await server.restart('SIGKILL');

      expect(sleepers.running()).toEqual(survivors);
      expect(await chat.row('shell')).toMatchObject({ status: 'interrupted' });
    });
  }
});

test("a command's background child lives until its chat is deleted, or the server stops", async ({ server, admin, agent, chat, sleepers }) => {
  const other = await Chat.create(admin);
  for (const [name, own] of Object.entries({ first: chat, second: other })) {
    expect(await own.run(`${sleeper(name)} &`)).toMatchObject({ status: 'completed', exit_code: 0 });
    await agent.answer('Noted.');
    await own.reaches('idle');
  }
  await sleepers.started('first', 'second');
  await chat.run('true');
  expect(sleepers.running()).toEqual(['first', 'second']);

  await chat.call('delete');
  expect(sleepers.running()).toEqual(['second']);
  await server.terminate();
  expect(sleepers.running()).toEqual([]);
});

for (const signal of ['SIGKILL', 'SIGTERM'] as const) {
  test(`an upload cut off by ${signal} leaves no partial file`, async ({ server, admin }) => {
    const files = () => readdirSync(join(server.workspace, 'uploads'));
    expect((await admin.callRaw('upload?name=whole.txt', 'All of it')).status).toBe(200);
    const headers = { ...admin.headers, Origin: server.origin, 'Content-Length': 1_000_000 };
    const upload = request(`${server.address}/api/v1/upload?name=cut.txt`, { method: 'POST', headers, agent: false });
    upload.on('error', () => {}).write(Buffer.alloc(100_000));
    await until('the partial file', () => files().some((name) => name.startsWith('.upload-')));

    await server.restart(signal);

    upload.destroy();
    expect(files()).toEqual(['whole.txt']);
  });
}
