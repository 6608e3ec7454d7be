// The output of real programs, as `tools/record.ts` captured it.
import { readFileSync } from 'node:fs';
import { stream, type Stream } from './steps.ts';

export const RECORDINGS = ['vim', 'htop', 'less', 'tmux', 'progress'] as const;
export const RECORDED_SIZE = { cols: 80, rows: 24 };

export function recordingPath(name: string): URL {
  return new URL(`../recordings/${name}.bin`, import.meta.url);
}

export function recording(name: string): Stream {
  return stream(RECORDED_SIZE.cols, RECORDED_SIZE.rows, readFileSync(recordingPath(name)));
}
