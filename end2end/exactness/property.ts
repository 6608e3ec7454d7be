// The property: a snapshot plus the rest of a stream equals the whole stream.
import { snapshotsAt } from './driver.ts';
import { deadLink, differences, stateOf } from './state.ts';
import { joined, lengthOf, slice, type Stream } from './steps.ts';
import { Viewer } from './viewer.ts';

/** What a viewer might be in the middle of when it is skipped ahead. */
const DIRT = [
  '\x1b[?1049h\x1b[1;2r\x1b[?1;6;45;66;1003;1004;1006;2004;2031h\x1b[?7;25l\x1b[4;20h\x1b[3 q' +
    '\x1b[3g\x1b(0\x1b)A\x0e\x1b[1;4:3;31;44m\x1b[1"q\x1b]8;;http://old\x07old\x1b7\x1b]2;half a tit',
  '\x1b[41mold\r\n\n\n\n\n\n\n\n\x1b[?9;1016;2026h\x1b7\x1bP$q',
  'old\x1b[?25h\x1b[20l\x1b[38;5',
].map((dirt) => Buffer.concat([Buffer.from(dirt), Buffer.from('漢').subarray(0, 2)]));

/**
 * A snapshot leaves the title and the palette alone until output has set them, because no viewer
 * of that terminal can have any. So they are stale only from then on.
 */
function soil(viewer: Viewer, whole: Viewer, dirt: Buffer): void {
  const title = whole.core._inputHandler._windowTitle ? 'stale' : '';
  const colors = whole.palette.size > 0 ? '\x1b]4;200;#123456\x07\x1b]12;#123456\x07' : '';
  viewer.palette.clear();
  viewer.play([Buffer.from(`\x18\x1bc\x1b]2;${title}\x07${colors}`)]);
  viewer.play([{ cols: whole.core.cols, rows: whole.core.rows }, dirt]);
  viewer.replies = '';
}

export function everyCut({ steps }: Stream): number[] {
  return Array.from({ length: lengthOf(steps) + 1 }, (_, cut) => cut);
}

/** Says how the first of the ascending cuts that breaks the property does so. */
export function violation(stream: Stream, cuts = everyCut(stream)): string | undefined {
  const steps = joined(stream.steps);
  const atEnd = stateOf(new Viewer(stream.size).play(steps));
  const [whole, restored] = [new Viewer(stream.size), new Viewer(stream.size)];
  let played = 0;
  for (const { cut, bytes, rewind } of snapshotsAt({ ...stream, steps }, cuts)) {
    whole.play(slice(steps, played, cut));
    played = cut;
    soil(restored, whole, DIRT[cut % DIRT.length]);

    const output = Buffer.concat(slice(steps, 0, cut).filter((step) => Buffer.isBuffer(step)));
    restored.play([bytes, output.subarray(output.length - rewind)]);
    if (restored.replies) return `cut ${cut} is answered with ${JSON.stringify(restored.replies)}`;
    const dead = deadLink(restored);
    if (dead) return `cut ${cut} restores a dead link to ${dead}`;
    const early = differences(stateOf(whole), stateOf(restored));
    if (early) return `cut ${cut}, straight after the snapshot: ${early}`;

    const late = differences(atEnd, stateOf(restored.play(slice(steps, cut))));
    if (late) return `cut ${cut}, at the end: ${late}`;
  }
  return undefined;
}
