// Gets snapshots from the server's screen, through server/screen/examples/snapshots.rs.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { slice, type Stream } from './steps.ts';

const PROGRAM =
  process.env.NEURAL_TERMINAL_SNAPSHOTS ||
  fileURLToPath(new URL('../../target/debug/examples/snapshots', import.meta.url));

export interface Snapshot {
  cut: number;
  bytes: Buffer;
  /** Output continues from this many bytes before the cut. */
  rewind: number;
}

/** The cuts must ascend. */
export function snapshotsAt({ size, steps }: Stream, cuts: number[]): Snapshot[] {
  const commands = cuts.flatMap((cut, index) => [
    ...slice(steps, cuts[index - 1] ?? 0, cut).map((step) =>
      Buffer.isBuffer(step) ? `write ${step.toString('hex')}` : `resize ${step.cols} ${step.rows}`,
    ),
    'snapshot',
  ]);
  const input = [`new ${size.cols} ${size.rows}`, ...commands].join('\n');
  const lines = execFileSync(PROGRAM, { input, encoding: 'latin1', maxBuffer: Infinity }).split('\n');
  return cuts.map((cut, index) => {
    const [rewind, bytes] = lines[index].split(' ');
    return { cut, bytes: Buffer.from(bytes, 'hex'), rewind: Number(rewind) };
  });
}
