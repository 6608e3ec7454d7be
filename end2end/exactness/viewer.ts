// A headless xterm.js that parses at once and remembers what it would only have announced.
import { Emulator } from '../support/emulator.ts';
import { coreOf, type ColorRequest, type Core, type Link } from './internals.ts';
import type { Size, Step } from './steps.ts';

const REPORT_COLOR = 0;
const INDEXED_COLORS = 256;

export class Viewer {
  readonly emulator: Emulator;
  readonly core: Core;
  /** Everything that it has sent towards the program. */
  replies = '';
  /** The colours that output has changed. */
  readonly palette = new Map<number, number[]>();
  /** Every link by number. xterm.js itself forgets one when the row that opened it is erased. */
  readonly links = new Map<number, Link>();

  constructor({ cols, rows }: Size) {
    this.emulator = new Emulator(cols, rows);
    this.core = coreOf(this.emulator.terminal);
    this.emulator.terminal.onData((reply) => (this.replies += reply));
    this.core._inputHandler.onColor((requests) => requests.forEach((one) => this.onColor(one)));

    const service = this.core._oscLinkService;
    const register = service.registerLink.bind(service);
    service.registerLink = (link) => {
      const number = register(link);
      this.links.set(number, link);
      return number;
    };
  }

  play(steps: Step[]): this {
    for (const step of steps) {
      if (Buffer.isBuffer(step)) this.core._inputHandler.parse(step);
      else this.emulator.resize(step.cols, step.rows);
    }
    return this;
  }

  private onColor({ type, index, color }: ColorRequest): void {
    if (type === REPORT_COLOR) this.replies += `(colour ${index})`;
    else if (index === undefined) {
      for (const slot of this.palette.keys()) if (slot < INDEXED_COLORS) this.palette.delete(slot);
    } else if (color) this.palette.set(index, color);
    else this.palette.delete(index);
  }
}
