import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Server } from '../../support/server.ts';

let gates = 0;

/** `wait` is shell text that holds a command up until the test calls `open`. */
export function gate(server: Server): { wait: string; open: () => void } {
  const file = `gate-${++gates}`;
  return { wait: `until [ -e ${file} ]; do sleep 0.02; done`, open: () => writeFileSync(join(server.workspace, file), '') };
}
