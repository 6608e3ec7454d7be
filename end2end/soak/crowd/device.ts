// One person's view of a terminal, through whatever happens to its connection.
import { randomUUID } from 'node:crypto';
import type { Person } from '../../support/api.ts';
import { Emulator } from '../../support/emulator.ts';
import { Viewer, type Frame } from '../../support/socket.ts';

/** Hundreds of emulators with full scrollback would take gigabytes. */
const SCROLLBACK_LINES = 200;

export const TROUBLES = ['disconnect', 'reload', 'frozen tab', 'stalled network'] as const;
export type Trouble = (typeof TROUBLES)[number];

export interface Grid {
  cols: number;
  rows: number;
}

function newEmulator(): Emulator {
  const emulator = new Emulator();
  emulator.terminal.options.scrollback = SCROLLBACK_LINES;
  return emulator;
}

export class Device {
  viewer!: Viewer;
  emulator = newEmulator();
  trouble?: Trouble;
  bytes = 0;
  snapshots = 0;
  private resumeAfter?: number;
  private readonly clientId = randomUUID();

  constructor(
    private readonly person: Person,
    private readonly terminalId: string,
    public grid: Grid,
  ) {}

  async connect(): Promise<void> {
    const onFrame = ({ kind, sequence, bytes }: Frame) => {
      this.resumeAfter = kind === 'snapshot_part' ? undefined : sequence;
      this.bytes += bytes.length;
      if (kind === 'snapshot_end') this.snapshots++;
    };
    const { emulator, clientId, resumeAfter: after, grid } = this;
    this.viewer = await Viewer.connect(this.person, this.terminalId, { ...grid, emulator, clientId, after, onFrame, record: false });
  }

  suffer(trouble: Trouble): void {
    this.trouble = trouble;
    if (trouble === 'frozen tab') this.viewer.pauseAcks();
    else if (trouble === 'stalled network') this.viewer.socket.pause();
    else this.viewer.drop();
  }

  async recover(): Promise<void> {
    const { trouble, viewer } = this;
    this.trouble = undefined;
    if (trouble === undefined) return;
    if (trouble === 'frozen tab') return viewer.resumeAcks();
    if (trouble === 'stalled network') return viewer.socket.resume();
    await viewer.closed();
    await viewer.settled();
    if (trouble === 'reload') {
      this.emulator.terminal.dispose();
      this.emulator = newEmulator();
      this.resumeAfter = undefined;
    }
    await this.connect();
  }
}
