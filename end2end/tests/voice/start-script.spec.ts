import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { Coturn, RELAY_IP, runStartScript } from '../../support/coturn.ts';
import { Program, type Environment } from '../../support/program.ts';

const GOOD = { NEURAL_LABS_TURN_RELAY_IP: RELAY_IP, NEURAL_LABS_TURN_SECRET: randomBytes(32).toString('base64') };

test('each bad setting ends the script with a message that names it', async () => {
  const cases: [Environment, string][] = [
    [{ NEURAL_LABS_TURN_RELAY_IP: undefined }, 'set NEURAL_LABS_TURN_RELAY_IP'],
    [{ NEURAL_LABS_TURN_RELAY_IP: '127.0.0.256' }, 'NEURAL_LABS_TURN_RELAY_IP must be'],
    [{ NEURAL_LABS_TURN_EXTERNAL_IP: 'localhost' }, 'NEURAL_LABS_TURN_EXTERNAL_IP must be'],
    [{ NEURAL_LABS_TURN_SECRET: undefined }, 'set NEURAL_LABS_TURN_SECRET'],
    [{ NEURAL_LABS_TURN_SECRET: 'short' }, 'NEURAL_LABS_TURN_SECRET must be'],
    [{ NEURAL_LABS_TURN_SECRET: `${GOOD.NEURAL_LABS_TURN_SECRET}\nverbose` }, 'NEURAL_LABS_TURN_SECRET must be'],
    [{ NEURAL_LABS_TURN_SECRET_FILE: '/dev/null' }, 'keep one'],
    [{ NEURAL_LABS_TURN_SECRET: undefined, NEURAL_LABS_TURN_SECRET_FILE: '/no/such/file' }, 'cannot read'],
  ];
  for (const [settings, message] of cases) {
    const script = runStartScript({ ...GOOD, ...settings });
    expect((await script.finished()).code, message).toBe(1);
    expect(script.stderr).toContain(message);
    expect(script.stderr).not.toContain(GOOD.NEURAL_LABS_TURN_SECRET);
  }
});

test('coturn takes the whole configuration, and a secret from a file that no process list shows', async () => {
  const coturn = await Coturn.prepare();
  const file = test.info().outputPath('secret');
  writeFileSync(file, `${coturn.secret}\n`);
  try {
    await coturn.start({ NEURAL_LABS_TURN_SECRET_FILE: file });
    const relay = coturn.program!;
    // coturn's own client, with two allocations that send to each other.
    const exchange = async (secret: string) => {
      const args = ['-y', '-c', '-n', '1', '-W', secret, '-L', RELAY_IP, '-p', String(coturn.port), RELAY_IP];
      return (await new Program(args, {}, undefined, 'turnutils_uclient').finished()).code;
    };
    expect(await exchange(coturn.secret)).toBe(0);
    expect(await exchange('another secret')).not.toBe(0);

    const log = relay.stdout + relay.stderr;
    expect(log).not.toMatch(/Bad configuration|Wrong address|CONFIG ERROR/i);
    for (const first of ['127.0.0.0', '10.0.0.0', '172.16.0.0', '192.168.0.0', '169.254.0.0', '224.0.0.0', '::1']) {
      expect(log).toContain(`Black listing: ${first}-`);
    }
    expect(log + readFileSync(`/proc/${relay.pid}/cmdline`, 'utf8')).not.toContain(coturn.secret);
  } finally {
    await coturn.stop();
  }
});

test('the shipped files never allow loopback peers', () => {
  for (const name of ['start', 'turnserver.conf']) {
    expect(readFileSync(new URL(`../../../deploy/coturn/${name}`, import.meta.url), 'utf8')).not.toContain('allow-loopback-peers');
  }
});
