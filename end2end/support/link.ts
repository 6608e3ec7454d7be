// A loopback TCP relay that stands in for a bad network.
import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** About what a kernel queues for a slow peer, so backpressure hides delay as it really does. */
const BUFFER_BYTES = 512 * 1024;
/** A shaped link delivers in slices of this length, so that traffic is smooth. */
const SLICE_MS = 10;

export interface Shape {
  /** For each direction of each connection. */
  bytesPerSecond?: number;
  roundTripMs?: number;
}

interface Conditions extends Shape {
  silent: boolean;
}

/** One direction of one connection. */
class Lane {
  /** `bytes: null` is the end of the stream. */
  private readonly queue: { bytes: Buffer | null; dueAt: number }[] = [];
  private queuedBytes = 0;
  private wireFreeAt = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly from: Socket,
    private readonly to: Socket,
    private readonly conditions: Conditions,
  ) {
    from.on('data', (bytes: Buffer) => this.accept(bytes));
    from.on('end', () => this.enqueue(null));
    from.on('error', () => this.enqueue(null));
    to.on('drain', () => this.deliver());
  }

  deliver(): void {
    clearTimeout(this.timer);
    while (this.queue.length > 0 && !this.conditions.silent && !this.to.writableNeedDrain) {
      const { bytes, dueAt } = this.queue[0];
      const earlyMs = dueAt - performance.now();
      if (earlyMs > 0) {
        this.timer = setTimeout(() => this.deliver(), earlyMs).unref();
        break;
      }
      this.queue.shift();
      this.queuedBytes -= bytes?.length ?? 0;
      if (bytes) this.to.write(bytes);
      else this.to.end();
    }
    if (this.queuedBytes < BUFFER_BYTES) this.from.resume();
    else this.from.pause();
  }

  private accept(bytes: Buffer): void {
    const { bytesPerSecond } = this.conditions;
    const slice = bytesPerSecond ? Math.ceil((bytesPerSecond * SLICE_MS) / 1000) : bytes.length;
    for (let start = 0; start < bytes.length; start += slice) this.enqueue(bytes.subarray(start, start + slice));
  }

  private enqueue(bytes: Buffer | null): void {
    const { bytesPerSecond = Infinity, roundTripMs = 0 } = this.conditions;
    const length = bytes?.length ?? 0;
    this.wireFreeAt = Math.max(this.wireFreeAt, performance.now()) + (length * 1000) / bytesPerSecond;
    this.queue.push({ bytes, dueAt: this.wireFreeAt + roundTripMs / 2 });
    this.queuedBytes += length;
    this.deliver();
  }
}

/**
 * Open it first, so that its origin can be the server's `--public-origin`:
 *
 *     const link = await Link.open();
 *     const server = await Server.start({ args: ['--public-origin', link.origin] });
 *     link.forwardTo(server.port);
 */
export class Link {
  /** Connections attempted so far, refused ones included. */
  attempts = 0;
  private readonly listener = createServer({ allowHalfOpen: true, noDelay: true }, (client) => this.relay(client));
  private readonly conditions: Conditions = { silent: false };
  private readonly lanes = new Map<Socket, Lane>();
  private refusing = false;

  private constructor(private targetPort?: number) {}

  static async open(targetPort?: number): Promise<Link> {
    const link = new Link(targetPort);
    await once(link.listener.listen(0, '127.0.0.1'), 'listening');
    return link;
  }

  get port(): number {
    return (this.listener.address() as AddressInfo).port;
  }

  get origin(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  forwardTo(port: number): void {
    this.targetPort = port;
  }

  /** Breaks every open connection, losing what was on its way. New ones still work. */
  cut(): void {
    for (const socket of this.lanes.keys()) socket.destroy();
    this.lanes.clear();
  }

  /** Resets new connections until `restore`. Open ones still work. */
  refuse(): void {
    this.refusing = true;
  }

  /** Holds all traffic, closes included, until `restore`. */
  silence(): void {
    this.conditions.silent = true;
  }

  /** Ends `refuse` and `silence`, and delivers what was held. */
  restore(): void {
    this.refusing = false;
    this.conditions.silent = false;
    for (const lane of this.lanes.values()) lane.deliver();
  }

  /** Applies to traffic from now on. `shape({})` is full speed. */
  shape({ bytesPerSecond, roundTripMs }: Shape): void {
    Object.assign(this.conditions, { bytesPerSecond, roundTripMs });
  }

  async close(): Promise<void> {
    this.cut();
    await once(this.listener.close(), 'close');
  }

  private relay(client: Socket): void {
    this.attempts++;
    if (this.refusing || this.targetPort === undefined) {
      client.on('error', () => {}).resetAndDestroy();
      return;
    }
    const server = connect({ host: '127.0.0.1', port: this.targetPort, allowHalfOpen: true, noDelay: true });
    this.lanes.set(client, new Lane(client, server, this.conditions));
    this.lanes.set(server, new Lane(server, client, this.conditions));
  }
}
