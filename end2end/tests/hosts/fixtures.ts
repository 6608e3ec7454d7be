// The runner's `test` for hosts, and what its specs share.
import { Agent } from '../../support/agent.ts';
import type { Person } from '../../support/api.ts';
import { Link } from '../../support/link.ts';
import { Machine, type MachineOptions } from '../../support/machine.ts';
import { expect, test as base } from '../../support/team.ts';
import { until } from '../../support/wait.ts';
import { run, watch } from '../server/shell.ts';
import type { Viewer } from '../../support/socket.ts';

interface Fixtures {
  /** Makes a machine that has not been started. Each is stopped afterwards. */
  machineOf: (owner: Person, options?: MachineOptions) => Machine;
  /** Between `box` and the server. */
  uplink: Link;
  /** `admin`'s machine, online. */
  box: Machine;
  agent: Agent;
}

export const test = base.extend<Fixtures>({
  machineOf: async ({ server }, use) => {
    const machines: Machine[] = [];
    await use((owner, options) => machines[machines.push(new Machine(owner, options)) - 1]);
    await Promise.all(machines.filter(({ program }) => program).map((machine) => machine.stop()));
    expect(server.stderr).not.toContain('panicked at');
  },
  uplink: async ({ server }, use) => {
    const link = await Link.open(server.port);
    await use(link);
    await link.close();
  },
  box: async ({ admin, uplink, plainShell }, use) => {
    const box = await Machine.add(admin, 'box', { via: uplink, shell: plainShell ? undefined : 'zsh' });
    await use(box);
    await box.stop();
    expect(box.program.stderr).not.toContain('panicked at');
  },
  agent: async ({ admin }, use) => use(await Agent.of(admin)),
});

export const pidOf = async (shell: Viewer) => Number(await run(shell, 'echo $$'));

/** Joins a terminal once it has been given a fresh shell. */
export async function revived(person: Person, id: string): Promise<Viewer> {
  await until('a fresh shell', async () => (await person.terminal(id))?.revived);
  return watch(person, id);
}

/** Carries on where a closed viewer left off, on its emulator. */
export async function resumed(person: Person, viewer: Viewer): Promise<Viewer> {
  await viewer.closed();
  await viewer.settled();
  return watch(person, viewer.terminalId, { emulator: viewer.emulator, after: viewer.sequence });
}

export { expect };
