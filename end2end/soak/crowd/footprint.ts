// What a server and its hosts hold, read from /proc.
import { readdirSync, readFileSync } from 'node:fs';
import type { Server } from '../../support/server.ts';

export interface Footprint {
  memoryMiB: number;
  /** Unknown without root, because they are non-dumpable. */
  descriptors?: number;
  /** Orphans and zombies too: they are subreapers. */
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

const totalMiB = ({ pids }: Server, field: string) => pids.reduce((sum, pid) => sum + statusField(pid, field), 0) / 1024;

/** Resident anonymous memory, which leaves out the pages of the binary. */
export const memoryMiB = (server: Server) => totalMiB(server, 'RssAnon');

/** The most that has ever been resident. */
export const peakMemoryMiB = (server: Server) => totalMiB(server, 'VmHWM');

export function footprint(server: Server): Footprint {
  const { pids } = server;
  const isChild = (other: string) => /^\d+$/.test(other) && pids.includes(orNothing(() => statusField(other, 'PPid')) ?? 0);
  return {
    memoryMiB: memoryMiB(server),
    descriptors: orNothing(() => pids.flatMap((pid) => readdirSync(`/proc/${pid}/fd`)).length),
    children: readdirSync('/proc').filter(isChild).length,
  };
}
