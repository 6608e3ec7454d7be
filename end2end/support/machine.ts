// Another machine: a real `neural-terminal host`, with folders of its own.
import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Person } from './api.ts';
import { Program, type Environment } from './program.ts';
import { until } from './wait.ts';
import type { MachineInvitation, MachineList } from './wire.ts';

export interface MachineOptions {
  /** A relay or a proxy to dial, instead of the server. */
  via?: { origin: string };
  shell?: string;
  env?: Environment;
}

export class Machine {
  /** Inside the server's, and so removed with it. */
  readonly root: string;
  readonly workspace: string;
  id = '';
  program!: Program;

  constructor(
    private readonly owner: Person,
    private readonly options: MachineOptions = {},
  ) {
    this.root = mkdtempSync(join(owner.server.root, 'machine-'));
    this.workspace = join(this.root, 'workspace');
    mkdirSync(this.workspace);
  }

  /** Invites it, starts it and waits until it is online. */
  static async add(owner: Person, name: string, options: MachineOptions = {}): Promise<Machine> {
    const machine = new Machine(owner, options);
    const { token, machine_id } = await owner.call<MachineInvitation>('machines/invite', { name });
    machine.id = machine_id;
    machine.start(token);
    await machine.becomes('online');
    return machine;
  }

  start(token?: string): Program {
    const { via, shell = 'bash --norc', env } = this.options;
    const args = ['host', '--server', via?.origin ?? this.owner.server.address, '--workspace-root', this.workspace, '--shell', shell];
    return (this.program = new Program(args, { HOME: this.root, NEURAL_LABS_HOST_TOKEN: token, ...env }, this.root));
  }

  async becomes(state: 'online' | 'offline'): Promise<void> {
    const isSo = async () => {
      const { machines } = await this.owner.call<MachineList>('machines/list');
      return machines.some(({ id, online }) => id === this.id && online === (state === 'online'));
    };
    await until(() => `the machine to be ${state}:\n${this.program.stderr}`, isSo);
  }

  async stop(): Promise<void> {
    await this.program.signal('SIGTERM');
  }
}
