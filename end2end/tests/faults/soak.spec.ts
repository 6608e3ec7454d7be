// Small runs of the parts of `scripts/soak`.
import { expect, test } from '@playwright/test';
import { noise } from '../../soak/noise/run.ts';
import { outages } from '../../soak/outages/run.ts';
import { misses } from '../../soak/report.ts';
import { resizeLongLine } from '../../soak/scale/resize.ts';
import { fullDisk } from '../../soak/writes/full-disk.ts';
import { kills } from '../../soak/writes/kills.ts';

const seed = 'quick';

test('kills in the middle of writes lose nothing that was acknowledged', async () => {
  expect(misses(await kills({ kills: 5, seed }))).toEqual([]);
});

test('kills, restarts and cut links end no shell, spoil no screen and repeat no input', async () => {
  expect(misses(await outages({ terminals: 5, sockets: 10, kills: 2, seed }))).toEqual([]);
});

test('a full disk gives errors while shells run on, and writes work once there is room', async () => {
  expect(misses(await fullDisk({ seed }))).toEqual([]);
});

test('random requests and frames never panic the server', async () => {
  test.slow();
  expect(misses(await noise({ rounds: 16, seed }))).toEqual([]);
});

test('narrowing 5 MB of one line from 500 columns to 2 takes under 64 MiB', async () => {
  expect((await resizeLongLine(2)).grownMiB).toBeLessThan(64);
});
