// One terminal and its viewers, which go through one random episode after another.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Random } from '../../exactness/random.ts';
import type { Person } from '../../support/api.ts';
import { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';
import { Device, TROUBLES, type Grid } from './device.ts';
import { NARROWEST, Transcript } from './transcript.ts';

/** With no prompt and no echo, the screen holds only what the commands print. */
export const SHELL = 'bash --norc --noediting';
const SILENCE = String.raw`PS1=; stty -echo; printf '\ec%s %s\n' shell $$`;
/** Well short of the silence after which the server closes a socket. */
const LONGEST_TROUBLE_MS = 4000;
const LONGEST_REST_MS = 12_000;

export class Tally extends Map<string, number> {
  count(name: string): void {
    this.set(name, (this.get(name) ?? 0) + 1);
  }
}

export class Station {
  devices: Device[] = [];
  terminalId = '';
  shellPid = 0;
  private leader!: Device;
  private readonly transcript = new Transcript();

  /** The first of `people` creates the terminal, and each has a device. */
  constructor(
    readonly name: string,
    readonly people: Person[],
    private readonly random: Random,
    private readonly tally: Tally,
  ) {}

  async open(machine_id?: string): Promise<void> {
    const [creator] = this.people;
    const scope = this.people.every((person) => person === creator) ? 'personal' : 'team';
    this.terminalId = (await creator.createTerminal({ scope, machine_id })).id;
    const first = await Viewer.connect(creator, this.terminalId);
    first.type(`${SILENCE}\r`);
    this.shellPid = Number((await first.waitForText(/shell (\d+)\r/))[1]);
    first.type("printf '\\ec'\r");
    await first.ping();
    await first.close();
    this.devices = this.people.map((person) => new Device(person, this.terminalId, this.randomGrid()));
    for (const device of this.devices) await device.connect();
    this.leader = this.devices[0];
  }

  /** Throws at the first wrong screen. */
  async runUntil(end: number): Promise<void> {
    for (;;) {
      const restMs = this.random.between(0, LONGEST_REST_MS);
      if (performance.now() + restMs > end) return;
      await sleep(restMs);
      await this.episode();
    }
  }

  /** Has the shell say who it is and what size it sees, on every screen. */
  async callRoll(): Promise<void> {
    await this.lead(this.leader);
    const { cols, rows } = this.leader.grid;
    await this.type(this.leader, this.transcript.add(1, 7, 'shell $$ at $(stty size)', `shell ${this.shellPid} at ${rows} ${cols}`));
    await this.checkScreens();
  }

  /** Has the shell print a moment from now, when the server may be away. */
  async printSoon(): Promise<void> {
    const { random } = this;
    const command = this.transcript.add(this.randomLines(), random.between(1, 7), `${this.name} 世界 café`);
    await this.type(random.pick(this.devices), `sleep 0.${random.between(0, 3)}; ${command}`);
  }

  /** After an outage that closed its sockets: they resume, in any order, and the leader must still lead. */
  async rejoin(): Promise<void> {
    for (const device of this.random.between(0, 1) ? this.devices : this.devices.toReversed()) {
      device.trouble = 'disconnect';
      await device.recover();
    }
    await this.checkScreens();
  }

  async close(): Promise<void> {
    await this.people[0].endTerminal(this.terminalId);
    for (const device of this.devices) device.viewer.drop();
  }

  private async episode(): Promise<void> {
    const { random, devices } = this;
    const typist = random.pick(devices);
    this.disturb(devices.filter((device) => device !== typist));
    await this.type(typist, this.transcript.add(this.randomLines(), random.between(1, 7), `${this.name} 世界 café`));
    await sleep(random.between(0, 30));
    if (random.between(1, 4) === 1) {
      this.tally.count('resize');
      typist.grid = this.randomGrid();
      await this.lead(typist);
    }
    this.disturb(devices);
    if (devices.some((device) => device.trouble)) await sleep(random.between(0, LONGEST_TROUBLE_MS));
    for (const device of devices) await device.recover();
    // The lead moved if its holder was away.
    await this.lead(this.leader);
    await this.checkScreens();
  }

  private disturb(devices: Device[]): void {
    for (const device of devices) {
      if (device.trouble || this.random.between(1, 6) > 1) continue;
      const trouble = this.random.pick(TROUBLES);
      this.tally.count(trouble);
      device.suffer(trouble);
    }
  }

  /** The larger flood overruns the output log. */
  private randomLines(): number {
    const chance = this.random.between(1, 200);
    if (chance > 6) return this.random.between(1, 60);
    this.tally.count('flood');
    return chance === 1 ? 100_000 : this.random.between(2000, 20_000);
  }

  private randomGrid(): Grid {
    return { cols: this.random.between(NARROWEST, 160), rows: this.random.between(5, 50) };
  }

  /** Input is never resent, so this waits until the server has it. */
  private type({ viewer }: Device, command: string): Promise<void> {
    viewer.type(`${command}\r`);
    return viewer.ping();
  }

  private lead(device: Device): Promise<void> {
    this.leader = device;
    device.viewer.send({ type: 'resize', ...device.grid });
    device.viewer.send({ type: 'lead' });
    return device.viewer.ping();
  }

  private async checkScreens(): Promise<void> {
    const { cols, rows } = this.leader.grid;
    for (const { emulator, viewer } of this.devices) {
      const { terminal } = emulator;
      const difference = () => {
        if (viewer.closeCode) return `it was closed with ${viewer.closeCode}`;
        if (terminal.cols !== cols || terminal.rows !== rows) return `it is ${terminal.cols}×${terminal.rows}, not ${cols}×${rows}`;
        return this.transcript.difference(emulator);
      };
      await until(() => `a viewer of ${this.name}, where ${difference()}`, () => !difference());
      this.tally.count('check');
    }
  }
}
