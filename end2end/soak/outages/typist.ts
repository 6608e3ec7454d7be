// Someone who types numbered lines straight through an outage, into a program that writes them down.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Person } from '../../support/api.ts';
import { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';

const FILE = 'typed';
const KEY_GAP_MS = 5;

export class Typist {
  typed = 0;
  /** The lines that a pong followed. */
  private readonly confirmed: number[] = [];

  private constructor(
    private readonly person: Person,
    private readonly terminalId: string,
    private readonly workspace: string,
  ) {}

  static async at(person: Person, workspace: string, machine_id?: string): Promise<Typist> {
    return new Typist(person, (await person.createTerminal({ machine_id, command: `cat >${FILE}` })).id, workspace);
  }

  /** Connects. `done` settles when the socket has closed. */
  async start(): Promise<{ done: Promise<void> }> {
    const viewer = await Viewer.connect(this.person, this.terminalId, { record: false });
    const first = this.typed + 1;
    const type = async () => {
      while (!viewer.closeCode) {
        viewer.type(`${++this.typed}\r`);
        viewer.send({ type: 'ping' });
        await sleep(KEY_GAP_MS);
      }
      this.confirmed.push(...viewer.messagesOf('pong').map((_, index) => first + index));
    };
    return { done: type() };
  }

  async problems(): Promise<string[]> {
    const lines = () => readFileSync(join(this.workspace, FILE), 'utf8').split('\n').filter(Boolean).map(Number);
    await until('the last confirmed line', () => lines().includes(this.confirmed.at(-1) ?? 0)).catch(() => {});
    const arrived = lines();
    const present = new Set(arrived);
    return [
      ...arrived.filter((number, index) => !(number > (arrived[index - 1] ?? 0))).map((number) => `${number} came twice or out of turn`),
      ...this.confirmed.filter((number) => !present.has(number)).map((number) => `${number} was confirmed and lost`),
    ];
  }
}
