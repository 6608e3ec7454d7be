// A chat's token, when another account has come by it.
import { chmodSync, copyFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Chat } from '../../support/alshival/chat.ts';
import { ScriptedAgent } from '../../support/alshival/scripted-agent.ts';
import { openShell, run } from '../server/shell.ts';
import { expect, test } from './system.ts';

test('works only for the account that runs its agent', async ({ server, system, flags, enrol }) => {
  const agent = await ScriptedAgent.start();
  try {
    const [node, relay, socket] = agent.command.slice(1, -1).split('\' \'');
    const copies = ['node', 'relay.mjs'].map((name) => join(dirname(system.installed), name));
    [node, relay].forEach((file, index) => copyFileSync(file, copies[index]));
    for (const path of [...copies, dirname(socket), socket]) chmodSync(path, 0o777);
    flags.splice(-1, 1, [...copies, socket].join(' '));
    await server.restart();

    const [ada, mallory] = [await enrol('Ada'), await enrol('Mallory')];
    await (await Chat.create(ada)).send('Hello');
    const { process: running } = await agent.nextTurn();
    const call = `curl -so /dev/null -w '%{http_code}\\n' -d {} -H 'Authorization: Bearer ${running.token}' -H 'Content-Type: application/json' ${server.address}/api/v1/agent/list_terminals`;
    expect(await run(await openShell(ada), call)).toBe('200');
    expect(await run(await openShell(mallory), call)).toBe('403');
  } finally {
    await agent.close();
  }
});
