// A write that could not be found again must not be acknowledged.
import { cpSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../../support/team.ts';
import { run } from '../server/shell.ts';

/** As restoring a backup does: the same bytes, in other files. */
function replace(path: string): void {
  renameSync(path, `${path}.old`);
  cpSync(`${path}.old`, path, { recursive: true });
}

const MISHAPS: Record<string, (folder: string) => void> = {
  'the data folder is deleted': (folder) => rmSync(folder, { recursive: true }),
  'the data folder is replaced': replace,
  'the database is deleted': (folder) => rmSync(join(folder, 'neural-terminal.db')),
  'the database is replaced': (folder) => replace(join(folder, 'neural-terminal.db')),
};

for (const [name, happen] of Object.entries(MISHAPS)) {
  test(`once ${name}, writes and the health check fail, and terminals work on`, async ({ server, admin }) => {
    const [channel, shell] = [await admin.channel(), await admin.join(await admin.createTerminal())];
    await admin.say(channel, 'Kept');
    expect((await server.request('/healthz')).status).toBe(200);

    happen(server.dataDir);

    const writes = {
      'messages/send': { channel_id: channel.id, text: 'Lost' },
      'channels/create': { name: 'Lost', audience: 'everyone' },
      'users/invite': { name: 'Lost' },
      'tokens/create': {},
      'chats/create': {},
    };
    for (const [call, body] of Object.entries(writes)) {
      const { status, text } = await admin.callRaw(call, body);
      expect.soft({ status, text }, call).toEqual({ status: 500, text: expect.stringContaining('data folder') });
    }
    expect((await server.request('/healthz')).status).toBe(503);
    expect(JSON.stringify(await admin.overview())).not.toContain('Lost');
    expect(await run(shell, 'echo unharmed')).toBe('unharmed');
    expect(await run(await admin.join({ id: shell.terminalId }), 'echo rejoined')).toBe('rejoined');
  });
}
