// The agent's controls and Connect an agent, audited at each size.
import { Agent, expect, test } from '../../support/agent.ts';
import { audit } from '../../support/audit.ts';
import { SETUPS } from '../../support/phone.ts';

const LONG_NAME = 'Nightly build of the payments service on the staging cluster';

for (const { name, device, colorScheme } of SETUPS) {
  test.describe(name, () => {
    test('at work, paused and connecting', async ({ admin, visit }) => {
      const channel = await admin.restrictedChannel(LONG_NAME, []);
      const terminal = await admin.teamTerminal(channel, 'Release');
      const agent = await Agent.of(admin, { name: LONG_NAME, channel_id: channel.id });
      const desktop = await visit(admin, terminal, { ...device, colorScheme });
      const { page } = desktop;
      const { sequence } = await agent.run(terminal.id, 'seq 50');
      const wait = () => agent.wait(terminal.id, sequence, { timeout_ms: 600_000 });

      const working = wait();
      await expect(page.getByText('Alshival is working here')).toBeInViewport({ ratio: 1 });
      await expect(desktop.button('Pause Alshival')).toBeInViewport({ ratio: 1 });
      // A short window gives the passive line's room to the shell.
      await expect(page.getByText('Alshival can read and type')).toBeVisible({ visible: device.viewport.height > 600 });
      await audit(page, 'at work');
      await desktop.button('Pause Alshival').click();
      await working;
      const checking = expect(wait()).rejects.toThrow(/401/);
      await expect(page.getByText('Alshival is checking the status')).toBeInViewport({ ratio: 1 });
      await expect(desktop.button('Resume Alshival')).toBeInViewport({ ratio: 1 });
      await audit(page, 'paused');

      await desktop.button('Settings').click();
      await desktop.button('Connect an agent').click();
      await desktop.button('Create token').click();
      await page.getByLabel('Settings for').selectOption('opencode');
      await desktop.button('Revoke Agent').waitFor();
      await audit(page, 'connect');
      await desktop.button(`Revoke ${LONG_NAME}`).click();
      await checking;
    });
  });
}
