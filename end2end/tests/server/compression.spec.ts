import { expect, test } from '../../support/fixtures.ts';
import type { Viewer } from '../../support/socket.ts';
import { openShell, PLAIN_BASH, run, watch } from './shell.ts';

test.use({ serverOptions: PLAIN_BASH });

const deflated = (viewer: Viewer) => viewer.frames.filter((frame) => frame.deflatedLength);

test('large frames are deflated, each by itself, for a client that asks and no other', async ({ alice }) => {
  const asking = await openShell(alice, { compress: true });
  const other = await watch(alice, asking.terminalId);
  await run(asking, "seq -f 'line %g of many' 5000");
  await other.waitForText('line 5000 of many');
  const joining = await watch(alice, asking.terminalId, { compress: true });

  expect(deflated(other)).toEqual([]);
  for (const viewer of [asking, joining]) {
    expect(deflated(viewer)).not.toEqual([]);
    for (const { bytes, deflatedLength } of deflated(viewer)) expect(deflatedLength).toBeLessThan(bytes.length / 3);
    expect(viewer.text().match(/^line .*/gm)).toEqual(other.text().match(/^line .*/gm));
  }
});

test('an echo is not deflated', async ({ alice }) => {
  const viewer = await openShell(alice, { compress: true });
  viewer.type('e'.repeat(60));
  await viewer.waitForText('eeeeeeee');
  expect(deflated(viewer)).toEqual([]);
});
