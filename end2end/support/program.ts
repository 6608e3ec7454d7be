// One run of the binary, with its output captured.
import { spawn, type ChildProcess } from 'node:child_process';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Changes } from './wait.ts';

export const BINARY = resolve(
  process.env.NEURAL_TERMINAL_BIN ||
    fileURLToPath(new URL('../../target/debug/neural-terminal', import.meta.url)),
);

/** Variables for the binary. `undefined` removes one that the harness would set. */
export type Environment = Record<string, string | undefined>;

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

const running = new Set<ChildProcess>();
process.on('exit', () => running.forEach((child) => child.kill('SIGTERM')));

export class Program {
  stdout = '';
  stderr = '';
  exit?: Exit;
  readonly changes = new Changes();
  private readonly child: ChildProcess;

  /** Only PATH is inherited, so that a developer's own settings cannot reach a test. */
  constructor(args: string[], env: Environment = {}, cwd?: string, binary = BINARY) {
    this.child = spawn(binary, args, {
      cwd,
      env: { PATH: process.env.PATH, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    running.add(this.child);
    for (const stream of ['stdout', 'stderr'] as const) {
      this.child[stream]?.setEncoding('utf8').on('data', (text: string) => {
        this[stream] += text;
        this.changes.notify();
      });
    }
    this.child.on('error', (error) => (this.stderr += error.message));
    this.child.on('close', (code, signal) => {
      running.delete(this.child);
      this.exit = { code, signal };
      this.changes.notify();
    });
  }

  get pid(): number {
    if (this.child.pid === undefined) throw new Error(`The binary did not start: ${this.stderr}`);
    return this.child.pid;
  }

  /** Waits for the end. A program that overstays is killed, and the wait fails. */
  async finished(): Promise<Exit> {
    try {
      return await this.changes.until(() => `the program to end:\n${this.stderr}`, () => this.exit);
    } catch (error) {
      this.child.kill('SIGKILL');
      throw error;
    }
  }

  signal(signal: NodeJS.Signals): Promise<Exit> {
    this.child.kill(signal);
    return this.finished();
  }
}
