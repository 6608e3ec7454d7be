// All that differs between the servers' sockets.
import type { WebSocket } from 'ws';
import { GRID, type Wire } from './shell.ts';

const HEADER_BYTES = 9;
const OUTPUT_KIND = 0;
/** The first byte of ttyd's frames of input, and of those of output. */
const TTYD_DATA = Buffer.from('0');

/** Acknowledges each frame once it has been looked at, as the page does after parsing. */
export class OurWire implements Wire {
  static readonly subprotocol = 'terminal.v1';
  readonly greeting = JSON.stringify({ type: 'hello', ...GRID });
  /** How many bytes the PTY had produced at the last frame. */
  producedBytes = 0;
  /** How many of those came as output, and were not skipped by a snapshot. */
  deliveredBytes = 0;
  private frames = 0;

  constructor(private readonly socket: WebSocket) {}

  encodeInput(bytes: Buffer): Buffer {
    return bytes;
  }

  receive(frame: Buffer, isBinary: boolean): Buffer | undefined {
    if (!isBinary) return undefined;
    const ack = `{"type":"ack","frames":${++this.frames}}`;
    setImmediate(() => this.socket.send(ack));
    this.producedBytes = Number(frame.readBigUInt64BE(1));
    if (frame[0] === OUTPUT_KIND) this.deliveredBytes += frame.length - HEADER_BYTES;
    return frame.subarray(HEADER_BYTES);
  }
}

export class TtydWire implements Wire {
  static readonly subprotocol = 'tty';
  readonly greeting = JSON.stringify({ AuthToken: '', columns: GRID.cols, rows: GRID.rows });
  deliveredBytes = 0;

  encodeInput(bytes: Buffer): Buffer {
    return Buffer.concat([TTYD_DATA, bytes]);
  }

  receive(frame: Buffer): Buffer | undefined {
    if (frame[0] !== TTYD_DATA[0]) return undefined;
    this.deliveredBytes += frame.length - TTYD_DATA.length;
    return frame.subarray(TTYD_DATA.length);
  }
}

/** Bare text both ways. The size goes over a second socket. */
export class ZellijWire implements Wire {
  deliveredBytes = 0;

  encodeInput(bytes: Buffer): string {
    return bytes.toString();
  }

  receive(frame: Buffer): Buffer {
    this.deliveredBytes += frame.length;
    return frame;
  }
}
