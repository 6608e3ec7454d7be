// A disk that the server can be made to run out of.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BINARY } from '../../support/program.ts';
import type { Server, ServerOptions } from '../../support/server.ts';
import type { Viewer } from '../../support/socket.ts';
import { run } from '../../tests/server/shell.ts';

export interface SmallDisk {
  method: string;
  /** Puts a server's data and workspace on it. */
  options: ServerOptions;
  fill(server: Server, shell: Viewer): Promise<unknown>;
  free(server: Server, shell: Viewer): Promise<unknown>;
}

/** The mount is in a namespace of the server's own, so it needs no root and goes when the server does. */
const UNSHARE = ['--map-root-user', '--mount'];
const MOUNT = 'mount -t tmpfs -o size=16m tmpfs "$DISK"';

/** A tmpfs where mounting is allowed, and otherwise a limit on the size of files. */
export function smallDisk(folder: string): SmallDisk {
  const [disk, binary] = [join(folder, 'disk'), join(folder, 'start')];
  mkdirSync(disk);
  const env = { DISK: disk, BINARY, NEURAL_LABS_DATA_DIR: join(disk, 'data'), NEURAL_LABS_WORKSPACE_ROOT: disk };
  const startedBy = (script: string): ServerOptions => {
    writeFileSync(binary, `#!/bin/sh\n${script}\n`, { mode: 0o700 });
    return { binary, env };
  };

  if (spawnSync('unshare', [...UNSHARE, 'sh', '-c', MOUNT], { env: { ...process.env, ...env } }).status === 0) {
    return {
      method: 'a 16 MiB tmpfs, filled from a terminal',
      options: startedBy(`exec unshare ${UNSHARE.join(' ')} sh -c '${MOUNT} && exec "$BINARY" "$@"' sh "$@"`),
      fill: (_, shell) => run(shell, 'head -c 17M /dev/zero >filler'),
      free: (_, shell) => run(shell, 'rm filler'),
    };
  }
  const limit = (bytes: string) => async (server: Server) => execFileSync('prlimit', [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
  return {
    method: 'a file-size limit of 0, since mounting is not allowed',
    // Unlike a full disk, the limit kills with a signal. So the server ignores that, and its shells lift the limit.
    options: { ...startedBy(`trap '' XFSZ; exec "$BINARY" "$@"`), args: ['--shell', `sh -c 'ulimit -f unlimited; exec bash --norc'`] },
    fill: limit('0'),
    free: limit('unlimited'),
  };
}
