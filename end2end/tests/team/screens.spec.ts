// The team's screens, audited at each size with long names and a crowd.
import type { Page } from '@playwright/test';
import { audit } from '../../support/audit.ts';
import type { Desktop } from '../../support/desktop.ts';
import { SETUPS } from '../../support/phone.ts';
import { expect, openChat, test } from '../../support/team.ts';

const NAMES = ['Bo', 'Maximiliana Featherstonehaugh-Cholmondeley of Platform Reliability', 'Cy', 'Di', 'Ed'];
const LONG_TITLE = 'Nightly build of the payments service on the staging cluster';
/** It has no link, because the audit would ask a line of text to be as tall as a button. */
const RICH_MESSAGE = `## Plan
- run \`make release\`
- check ${'0123456789abcdef'.repeat(4)}

| Service | Region | Version | Owner | State |
|-|-|-|-|-|
| payments | eu-west | 2.41.0 | platform | deploying |

\`\`\`
kubectl rollout status deployment/payments --namespace staging --timeout 120s
\`\`\``;

async function auditAndClose({ page }: Desktop, screen: string): Promise<void> {
  await audit(page, screen);
  await page.keyboard.press('Escape');
}

/** axe-core yields to timers between its steps, so they must fire, while next to no time passes. */
async function whileTimeCreeps(page: Page, work: Promise<void>): Promise<void> {
  let isDone = false;
  const creep = async () => {
    while (!isDone) await page.clock.runFor(1);
  };
  await Promise.all([work.finally(() => (isDone = true)), creep()]);
}

for (const { name, device, colorScheme } of SETUPS) {
  test.describe(name, () => {
    test('a Team Terminal and its pickers', async ({ admin, enrol, visit }) => {
      const terminal = await admin.teamTerminal(undefined, LONG_TITLE);
      const people = [];
      for (const name of NAMES) people.push(await enrol(name));
      const viewers = await Promise.all(people.map((person) => person.join(terminal)));
      const desktop = await visit(admin, terminal, { ...device, colorScheme });
      const { page } = desktop;

      // A stopped clock keeps what is fleeting on screen for as long as the audit takes.
      await page.clock.install();
      await page.clock.pauseAt(await page.evaluate(() => Date.now() + 3000));
      viewers[1].type('ls /\r');
      viewers[0].send({ type: 'reaction', gif_token: (await people[0].searchGifs(terminal)).gifs[0].token });
      for (const viewer of viewers.slice(1, 3)) viewer.send({ type: 'reaction', emoji: '🎉' });
      await expect(page.locator('.reaction')).toHaveCount(3);
      await whileTimeCreeps(page, audit(page, 'reactions'));
      await expect(page.locator('.reaction')).toHaveCount(3);
      await page.clock.resume();

      await desktop.button('Emoji').click();
      await desktop.button('grinning face').waitFor();
      await auditAndClose(desktop, 'emoji');
      await desktop.button('GIF').click();
      await desktop.button('featured 1').waitFor();
      await auditAndClose(desktop, 'gifs');
      await desktop.button(/^(Team|Sessions menu)$/).click();
      await audit(page, 'team list');
    });

    test('Team Chat and people', async ({ admin, enrol, visit }) => {
      const [bo, max, everyone] = [await enrol(NAMES[0]), await enrol(NAMES[1]), await admin.channel()];
      const terminal = await bo.teamTerminal(everyone, LONG_TITLE);
      await Promise.all([bo, max].map((person) => person.join(terminal)));
      await admin.say(everyone, 'Who is on the release today?');
      await max.say(everyone, RICH_MESSAGE);
      await bo.say(await bo.restrictedChannel(LONG_TITLE, [admin]), 'Hello');
      const desktop = await visit(admin, terminal, { ...device, colorScheme });
      const { page } = desktop;
      const chat = await openChat(desktop);
      const showChannels = async () => {
        if (await desktop.button('Channels menu').isVisible()) await desktop.button('Channels menu').click();
      };

      await expect(chat.getByRole('article')).toHaveCount(2);
      await audit(page, 'chat');
      await desktop.button('Terminals').click();
      await audit(page, 'rail');
      await desktop.button('Terminals').click();
      await showChannels();
      await desktop.button(/^Nightly.*unread$/).click();
      await desktop.button('Members').click();
      await auditAndClose(desktop, 'members');

      await showChannels();
      await desktop.button('New channel').click();
      await page.getByRole('switch', { name: 'Restricted' }).check();
      await auditAndClose(desktop, 'new channel');
      await showChannels();
      await desktop.button('Invite people').click();
      await page.getByLabel('Name of the person to invite').fill('Cy');
      await desktop.button('Invite').click();
      await desktop.button('Copy link').waitFor();
      await auditAndClose(desktop, 'people');

      await desktop.button('Settings').click();
      await desktop.button('Your devices').click();
      await desktop.button('Add a phone').click();
      await desktop.button('Copy link').waitFor();
      await audit(page, 'devices');
    });
  });
}
