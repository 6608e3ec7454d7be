// The one socket client that every server is measured with. It has no emulator, so it costs next to nothing.
import { once } from 'node:events';
import { WebSocket } from 'ws';
import { DEADLINE_MS } from '../support/wait.ts';

export const GRID = { cols: 120, rows: 40 };
export const SHELL_COMMAND = ['bash', '--norc'];
/** How that shell's prompt begins. */
export const PROMPT = 'bash-';
export const FINISHED = 'FINISHED';
/** Prints `FINISHED`. The quotes keep the echo of the command from matching. */
export const SAY_FINISHED = 'echo FINI""SHED';

/** Where a shell's socket is. It is plain data, so that another process can open it. */
export interface Address {
  url: string;
  protocols: string[];
  headers: Record<string, string>;
}

export interface Wire {
  greeting?: string;
  deliveredBytes: number;
  encodeInput(bytes: Buffer): Buffer | string;
  /** The terminal bytes of a frame, if it has any. */
  receive(frame: Buffer, isBinary: boolean): Buffer | undefined;
}

/** The awaited text never came. The message suits a cell of the table. */
export class NeverSeen extends Error {}

export class CutOff extends NeverSeen {
  constructor(readonly afterMs: number) {
    super(`over ${afterMs / 1000} s`);
  }
}

interface Watch {
  text: Buffer;
  /** The end of the output so far, because the text may straddle frames. */
  tail: Buffer;
  settle(outcome: number | NeverSeen): void;
}

export class Shell<W extends Wire = Wire> {
  private watch?: Watch;

  private constructor(
    private readonly socket: WebSocket,
    readonly wire: W,
  ) {
    socket.on('message', (frame: Buffer, isBinary) => {
      const arrivedAt = performance.now();
      const bytes = wire.receive(frame, isBinary);
      if (bytes) this.scan(bytes, arrivedAt);
    });
    // A close follows every error.
    socket.on('error', () => {}).on('close', () => this.watch?.settle(new NeverSeen('disconnected')));
  }

  /** Resolves once the prompt has arrived. */
  static async at<W extends Wire>(address: Address, Kind: new (socket: WebSocket) => W): Promise<Shell<W>> {
    // On loopback, compression would only slow ttyd down.
    const socket = new WebSocket(address.url, address.protocols, { headers: address.headers, perMessageDeflate: false });
    const shell = new Shell(socket, new Kind(socket));
    await once(socket, 'open');
    if (shell.wire.greeting) socket.send(shell.wire.greeting);
    await shell.sees(PROMPT);
    return shell;
  }

  get isOpen(): boolean {
    return this.socket.readyState === this.socket.OPEN;
  }

  async closed(): Promise<void> {
    if (this.socket.readyState !== this.socket.CLOSED) await once(this.socket, 'close');
  }

  type(input: string): void {
    this.socket.send(this.wire.encodeInput(Buffer.from(input)));
  }

  /** The time at which this text next arrives. One wait at a time. */
  sees(text: string, timeoutMs = DEADLINE_MS): Promise<number> {
    return new Promise((resolve, reject) => {
      const settle = (outcome: number | NeverSeen) => {
        clearTimeout(timer);
        this.watch = undefined;
        if (outcome instanceof NeverSeen) reject(outcome);
        else resolve(outcome);
      };
      const timer = setTimeout(() => settle(new CutOff(timeoutMs)), timeoutMs);
      this.watch = { text: Buffer.from(text), tail: Buffer.alloc(0), settle };
      if (!this.isOpen) settle(new NeverSeen('disconnected'));
    });
  }

  /** Milliseconds from sending the input until the text arrives. */
  async time(input: string, text: string, timeoutMs?: number): Promise<number> {
    const seen = this.sees(text, timeoutMs);
    const sentAt = performance.now();
    this.type(input);
    return (await seen) - sentAt;
  }

  /** Milliseconds until the end of the command's output arrives. */
  run(command: string): Promise<number> {
    return this.time(`${command}; ${SAY_FINISHED}\r`, FINISHED);
  }

  /** Acts as a frozen tab does: reads nothing, and so acknowledges nothing. */
  stall(): void {
    this.socket.pause();
  }

  close(): void {
    this.socket.terminate();
  }

  private scan(bytes: Buffer, arrivedAt: number): void {
    const { watch } = this;
    if (!watch) return;
    const { length } = watch.text;
    const seam = Buffer.concat([watch.tail, bytes.subarray(0, length)]);
    if (seam.includes(watch.text) || bytes.includes(watch.text)) watch.settle(arrivedAt);
    else watch.tail = (bytes.length > length ? bytes : seam).subarray(-length);
  }
}
