// A mount namespace with an /etc and a /home of its own, so that accounts made in it never reach this machine.
import { execFileSync } from 'node:child_process';
import { chmodSync, constants, copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BINARY, Program, type Environment } from '../../support/program.ts';
import { Server } from '../../support/server.ts';
import { expect, test as base } from '../../support/team.ts';

// useradd also writes to /var. The holder leaves by itself if the runner is killed.
const HOLD = `set -e
cp -a /etc "$1/etc"
mount --bind "$1/etc" /etc
mount --bind "$1/home" /home
for folder in /var/log /var/mail; do [ ! -d $folder ] || mount -t tmpfs none $folder; done
echo ready
exec tail --pid=$PPID -f /dev/null`;

export class System {
  private readonly folder = mkdtempSync(join(tmpdir(), 'neural-system-'));
  /** A copy that every account can run. */
  readonly installed = join(this.folder, 'neural-terminal');
  /** Runs that copy in the namespace. */
  readonly binary = join(this.folder, 'enter');
  private holder!: Program;

  static async start(): Promise<System> {
    const system = new System();
    await system.prepare();
    return system;
  }

  /** Runs a script there as root, and gives what it printed. */
  root(script: string): string {
    return execFileSync('nsenter', [this.namespace, 'sh', '-ec', script], { encoding: 'utf8' }).trim();
  }

  /** Runs one of the binary's commands there as root, to its end. */
  async command(args: string[], env: Environment = {}): Promise<Program> {
    const program = new Program(args, env, this.folder, this.binary);
    await program.finished();
    return program;
  }

  async stop(): Promise<void> {
    await this.holder.signal('SIGKILL');
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  private get namespace(): string {
    return `--mount=/proc/${this.holder.pid}/ns/mnt`;
  }

  private async prepare(): Promise<void> {
    chmodSync(this.folder, 0o755);
    mkdirSync(join(this.folder, 'home'));
    copyFileSync(BINARY, this.installed, constants.COPYFILE_FICLONE);
    const holder = new Program(['--mount', '--propagation=private', 'sh', '-c', HOLD, 'sh', this.folder], {}, '/', 'unshare');
    this.holder = holder;
    await holder.changes.until(() => `a mount namespace: ${holder.stderr}`, () => holder.stdout === 'ready\n');
    // The harness makes a server's folders for one user alone.
    const open = '[ -z "$NEURAL_LABS_DATA_DIR" ] || chmod 755 "${NEURAL_LABS_DATA_DIR%/*}"';
    writeFileSync(this.binary, `#!/bin/sh\n${open}\nexec nsenter ${this.namespace} ${this.installed} "$@"\n`, { mode: 0o755 });
  }
}

export const AS_PERSON = ['--run-as', 'person'];
export const KLIPY_SECRET = 'a-secret-of-the-server';
/** It says who it runs as, and then stays. */
const AGENT = `sh -c 'echo $$ $(id -un) $NEURAL_TERMINAL_USER >~/agent; exec cat >/dev/null'`;

interface Fixtures {
  system: System;
  /** An option for `test.use`. */
  startsAsPerson: boolean;
  /** The server's flags. A change counts from its next start. */
  flags: string[];
}

export const test = base.extend<Fixtures>({
  startsAsPerson: [true, { option: true }],
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  system: async ({}, use, testInfo) => {
    testInfo.skip(process.getuid?.() !== 0, 'Only root can make accounts');
    const system = await System.start();
    await use(system);
    await system.stop();
  },
  flags: ({ startsAsPerson, plainShell }, use) =>
    use([...(startsAsPerson ? AS_PERSON : []), ...(plainShell ? ['--shell', 'bash --norc'] : []), '--agent-command', AGENT]),
  server: async ({ system, flags, auth }, use, testInfo) => {
    const server = await Server.start({ auth, args: flags, binary: system.binary, env: { KLIPY_API_KEY: KLIPY_SECRET } });
    await use(server);
    if (testInfo.status !== testInfo.expectedStatus) await testInfo.attach('server log', { body: server.stderr });
    await server.stop();
    expect(server.stderr).not.toContain('panicked at');
  },
});

export { expect };
