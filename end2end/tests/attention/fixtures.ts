// The runner's `test` for notices, with a push service that the server may post to.
import { test as base } from '../../support/alshival/fixtures.ts';
import type { Person } from '../../support/api.ts';
import { type Mailbox, PushService } from '../../support/push-service.ts';
import { expect } from '../../support/team.ts';
import { watch } from '../server/shell.ts';

export const test = base.extend<{ pushService: PushService; /** `admin`'s subscription. */ phone: Mailbox }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  pushService: async ({}, use) => {
    const service = await PushService.start();
    await use(service);
    await service.close();
    expect(service.faults).toEqual([]);
  },
  serverOptions: ({ serverOptions, pushService }, use) => use({ ...serverOptions, env: { ...serverOptions.env, NEURAL_LABS_PUSH_HOSTS: pushService.host } }),
  phone: async ({ pushService, admin }, use) => use(await pushService.subscribe(admin)),
});

export const attentionOf = (person: Person, id: string) => expect.poll(async () => (await person.terminal(id))?.attention);

/** Types a line in a new terminal, whose id it gives. */
export async function start(person: Person, line: string, title = 'Build'): Promise<string> {
  const { id } = await person.createTerminal({ title });
  const viewer = await watch(person, id);
  await viewer.waitForText(/❯/);
  viewer.type(`${line}\r`);
  await viewer.ping();
  return id;
}

/** Shows that nothing more is on its way, by having a later notice be the next to arrive. */
export async function expectNoMore(person: Person, mailbox: Mailbox): Promise<void> {
  await person.createTerminal({ title: 'Last', command: 'neural-terminal notify Nothing else; cat' });
  expect(await mailbox.next()).toMatchObject({ title: 'Last' });
}

export { expect };
