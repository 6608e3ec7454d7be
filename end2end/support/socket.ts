// A client of the terminal socket.
import { inflateRawSync } from 'node:zlib';
import type { Person } from './api.ts';
import { Connection, type Message, type Route } from './connection.ts';
import { Emulator } from './emulator.ts';
import { until } from './wait.ts';

const MAX_INPUT_FRAME = 64 * 1024;
const HEADER_BYTES = 9;
const DEFLATED = 0x80;
const KINDS = ['output', 'snapshot_part', 'snapshot_end'] as const;

export interface Frame {
  kind: (typeof KINDS)[number];
  sequence: number;
  bytes: Buffer;
  /** What `bytes` took on the wire, if they came deflated. */
  deflatedLength?: number;
}

export interface ViewerOptions extends Route {
  cols?: number;
  rows?: number;
  after?: number;
  clientId?: string;
  compress?: boolean;
  /** `true` feeds a new emulator. To resume, pass the earlier viewer's. */
  emulator?: boolean | Emulator;
  /** A ticket to present, instead of asking for a new one. */
  ticket?: string;
  /** `false` keeps no frames, for long floods. */
  record?: boolean;
  /** Called as each frame arrives. */
  onFrame?: (frame: Frame) => void;
}

export class Viewer extends Connection {
  readonly frames: Frame[] = [];
  readonly emulator?: Emulator;
  /** Of the last frame received. */
  sequence = 0;
  private parsed = 0;
  private acked = 0;
  private acking = true;
  private lastWrite: Promise<unknown> = Promise.resolve();
  private lastResize: Promise<unknown> = Promise.resolve();

  private constructor(
    person: Person,
    readonly terminalId: string,
    ticket: string,
    private readonly options: ViewerOptions,
  ) {
    super(person, '/api/v1/socket', ['terminal.v1', `ticket.${ticket}`], options);
    this.emulator = options.emulator === true ? new Emulator() : options.emulator || undefined;
  }

  /** Opens the socket and says nothing. */
  static async upgrade(person: Person, terminalId: string, options: ViewerOptions = {}): Promise<Viewer> {
    const viewer = new Viewer(person, terminalId, options.ticket ?? (await person.ticket(terminalId)), options);
    await viewer.opened;
    return viewer;
  }

  /** Opens the socket, says hello, and waits until the first output or whole snapshot is parsed. */
  static async connect(person: Person, terminalId: string, options: ViewerOptions = {}): Promise<Viewer> {
    let caughtUp = false;
    const onFrame = (frame: Frame) => {
      caughtUp ||= frame.kind !== 'snapshot_part';
      options.onFrame?.(frame);
    };
    const viewer = await Viewer.upgrade(person, terminalId, { ...options, onFrame });
    viewer.hello();
    await viewer.changes.until(() => `the first frame (close code ${viewer.closeCode})`, () => caughtUp);
    await viewer.settled();
    return viewer;
  }

  hello(): void {
    const { cols = 80, rows = 24, after, clientId, compress } = this.options;
    this.send({ type: 'hello', cols, rows, after, client_id: clientId, compress });
  }

  /** Sends input, in as many frames as it takes. */
  type(input: string | Uint8Array): void {
    const bytes = Buffer.from(input);
    for (let start = 0; start < bytes.length; start += MAX_INPUT_FRAME) {
      this.socket.send(bytes.subarray(start, start + MAX_INPUT_FRAME));
    }
  }

  /** Acts as a frozen tab does: frames arrive, and none is acknowledged. */
  pauseAcks(): void {
    this.acking = false;
  }

  resumeAcks(): void {
    this.acking = true;
    this.ack();
  }

  /** Resolves once everything received so far is parsed. */
  async settled(): Promise<void> {
    await Promise.all([this.lastResize, this.lastWrite]);
  }

  /** The terminal bytes of every recorded frame. */
  bytes(): Buffer {
    return Buffer.concat(this.frames.map((frame) => frame.bytes));
  }

  /** The emulator's scrollback and screen; without one, the bytes received, escapes included. */
  text(): string {
    return this.emulator?.text() ?? this.bytes().toString();
  }

  /** Waits until `text()` holds the pattern, and gives the match with its groups. */
  waitForText(pattern: string | RegExp, timeoutMs?: number): Promise<string[]> {
    return until<string[]>(
      () => `${pattern} (close code ${this.closeCode}) in:\n${this.text().slice(-2000)}`,
      () => (typeof pattern === 'string' ? this.text().includes(pattern) && [pattern] : this.text().match(pattern)),
      timeoutMs,
    );
  }

  protected override receiveMessage(message: Message): void {
    super.receiveMessage(message);
    const { emulator } = this;
    if (emulator && (message.type === 'ready' || message.type === 'layout')) {
      this.lastResize = this.settled().then(() => emulator.resize(Number(message.cols), Number(message.rows)));
    }
  }

  protected override receiveBinary(data: Buffer): void {
    const bytes = data.subarray(HEADER_BYTES);
    const frame = {
      kind: KINDS[data[0] & ~DEFLATED],
      sequence: Number(data.readBigUInt64BE(1)),
      ...(data[0] & DEFLATED ? { bytes: inflateRawSync(bytes), deflatedLength: bytes.length } : { bytes }),
    };
    this.sequence = frame.sequence;
    if (this.options.record !== false) this.frames.push(frame);
    this.options.onFrame?.(frame);

    const { emulator } = this;
    const countParsed = () => {
      this.parsed++;
      this.ack();
      this.changes.notify();
    };
    if (emulator) this.lastWrite = this.lastResize.then(() => emulator.write(frame.bytes)).then(countParsed);
    else countParsed();
  }

  private ack(): void {
    if (!this.acking || this.acked === this.parsed) return;
    this.acked = this.parsed;
    this.send({ type: 'ack', frames: this.acked });
  }
}
