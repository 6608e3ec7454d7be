// What a server holds, read from /proc.
import { readdirSync, readFileSync } from 'node:fs';

export interface Footprint {
  memoryMiB: number;
  /** Unknown without root, because the server is non-dumpable. */
  descriptors?: number;
  /** Orphans and zombies too: the server is their subreaper. */
  children: number;
}

function statusField(pid: string | number, name: string): number {
  return Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
}

function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Resident anonymous memory, which leaves out the pages of the binary. */
export const memoryMiB = (pid: number) => statusField(pid, 'RssAnon') / 1024;

/** The most that has ever been resident. */
export const peakMemoryMiB = (pid: number) => statusField(pid, 'VmHWM') / 1024;

export function footprint(pid: number): Footprint {
  const isChild = (other: string) => /^\d+$/.test(other) && orNothing(() => statusField(other, 'PPid')) === pid;
  return {
    memoryMiB: memoryMiB(pid),
    descriptors: orNothing(() => readdirSync(`/proc/${pid}/fd`).length),
    children: readdirSync('/proc').filter(isChild).length,
  };
}
