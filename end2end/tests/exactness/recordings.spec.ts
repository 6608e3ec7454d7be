import { expect, test } from '@playwright/test';
import { snapshotsAt } from '../../exactness/driver.ts';
import { violation } from '../../exactness/property.ts';
import { Random } from '../../exactness/random.ts';
import { RECORDINGS, recording } from '../../exactness/recordings.ts';
import { lengthOf, slice } from '../../exactness/steps.ts';
import { Viewer } from '../../exactness/viewer.ts';

const CUTS_OF_EACH_KIND = 100;

/** Cuts anywhere, inside escape sequences and inside characters, and at the end. */
function sampleCuts(random: Random, output: Buffer): number[] {
  const anywhere = [...output.keys()];
  const inSequence = anywhere.filter((cut) => output[cut - 1] === 0x1b || output[cut - 3] === 0x1b);
  const inCharacter = anywhere.filter((cut) => output[cut] >> 6 === 0b10);
  const cuts = [anywhere, inSequence, inCharacter].flatMap((kind) =>
    Array.from({ length: CUTS_OF_EACH_KIND }, () => random.pick(kind)),
  );
  return [...new Set([...cuts, output.length])].sort((a, b) => a - b);
}

for (const name of RECORDINGS) {
  test(`${name} is restored exactly wherever it is cut`, () => {
    const stream = recording(name);
    expect(violation(stream, sampleCuts(new Random(name), stream.steps[0] as Buffer))).toBeUndefined();
  });
}

test("leaving vim after a late join shows the shell's text again", () => {
  const stream = recording('vim');
  const [{ cut, bytes, rewind }] = snapshotsAt(stream, [lengthOf(stream.steps) >> 1]);
  const viewer = new Viewer(stream.size).play([bytes]);
  expect(viewer.emulator.terminal.buffer.active.type).toBe('alternate');

  viewer.play(slice(stream.steps, cut - rewind));
  expect(viewer.emulator.text()).toMatch(/^\/\* 0: [^]*text_29 = [^\n]*\ndone$/);
});
