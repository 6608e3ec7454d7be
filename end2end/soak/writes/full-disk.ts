// A full disk must give errors, leave shells running, and be forgotten once there is room.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '../../exactness/random.ts';
import type { Server } from '../../support/server.ts';
import { until } from '../../support/wait.ts';
import type { ChatInfo } from '../../support/wire.ts';
import { openShell, run, watch } from '../../tests/server/shell.ts';
import type { Plan } from '../main.ts';
import { none, type Finding } from '../report.ts';
import { onServer } from '../servers.ts';
import { Office, type Errand } from './office.ts';
import { smallDisk, type SmallDisk } from './small-disk.ts';

export async function fullDisk({ seed }: Pick<Plan, 'seed'>): Promise<Finding[]> {
  const folder = mkdtempSync(join(tmpdir(), 'neural-terminal-disk-'));
  try {
    const disk = smallDisk(folder);
    return await onServer({ ...disk.options, auth: 'accounts' }, (server) => fillAndFree(server, disk, seed));
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function fillAndFree(server: Server, disk: SmallDisk, seed: string): Promise<Finding[]> {
  const [, link] = await until('the first link', () => /^Sign in: (\S+)\n/m.exec(server.stdout));
  const admin = await server.signIn(link);
  const office = await Office.open(admin, new Random(`disk ${seed}`));
  const { id: chat_id } = await admin.call<ChatInfo>('chats/create');
  const errands: Record<string, Errand> = {
    ...office.errands,
    'message in an earlier chat': async () => void (await admin.call('chats/send', { chat_id, text: 'Hello' })),
    upload: async () => void (await admin.call('upload?name=notes', { notes: 'n'.repeat(100_000) })),
  };
  /** Gives the kinds of write whose outcome does not match. */
  const otherThan = async (expected: RegExp) => {
    const unexpected: string[] = [];
    for (const [name, errand] of Object.entries(errands)) {
      const outcome = await errand().then(() => 'accepted', String);
      if (!expected.test(outcome)) unexpected.push(`${name}: ${outcome}`);
    }
    return unexpected;
  };
  const shell = await openShell(admin);
  const pid = await run(shell, 'echo $$');
  const before = await otherThan(/^accepted$/);

  await disk.fill(server, shell);
  const unrefused = await otherThan(/answered 500: \{"code":"internal","message":"\w/);
  const answers = {
    'the running shell': (await run(shell, 'echo $$')) === pid,
    'a new viewer': (await run(await watch(admin, shell.terminalId), 'echo $$')) === pid,
    'a new terminal': (await run(await openShell(admin), 'echo started')).endsWith('started'),
    'the desktop': (await server.request('/', { headers: admin.headers })).status === 200,
  };
  const whileFull = await office.audit();

  await disk.free(server, shell);
  const stillRefused = await otherThan(/^accepted$/);
  return [
    { label: 'Method', result: disk.method },
    none(`Of ${Object.keys(errands).length} kinds of write, those that gave no error`, unrefused),
    none('Shells, viewers and pages that stopped working', Object.entries(answers).flatMap(([name, works]) => (works ? [] : [name]))),
    none('Kinds of write that failed while there was room, before or after', [...before, ...stillRefused]),
    none('Acknowledged writes lost, or refused ones kept', [...whileFull, ...(await office.audit())]),
  ];
}
