// xterm.js without a browser, set up as the page sets it up.
import headless, { type IMarker, type Terminal } from '@xterm/headless';
import { matchHost } from '../../public/emulator.mjs';

export type { IMarker, Terminal };

export const SCROLLBACK_LINES = 10_000;

export class Emulator {
  readonly terminal: Terminal;

  constructor(cols = 80, rows = 24) {
    this.terminal = new headless.Terminal({
      cols,
      rows,
      scrollback: SCROLLBACK_LINES,
      allowProposedApi: true,
      logLevel: 'off',
      vtExtensions: { kittyKeyboard: true },
    });
    matchHost(this.terminal);
  }

  /** Resolves once the bytes are parsed. */
  write(bytes: Uint8Array | string): Promise<void> {
    return new Promise((resolve) => this.terminal.write(bytes, resolve));
  }

  /** Takes effect at once: await earlier writes first. */
  resize(cols: number, rows: number): void {
    this.terminal.resize(cols, rows);
  }

  /** The visible rows, without trailing blanks. */
  screen(): string[] {
    const buffer = this.terminal.buffer.active;
    return Array.from({ length: this.terminal.rows }, (_, row) =>
      (buffer.getLine(buffer.baseY + row)?.translateToString(true) ?? '').trimEnd(),
    );
  }

  /** Scrollback and screen, with wrapped rows joined and without trailing blanks. */
  lines(): string[] {
    const buffer = this.terminal.buffer.active;
    const lines: string[] = [];
    for (let row = 0; row < buffer.length; row++) {
      const line = buffer.getLine(row);
      const start = line?.isWrapped ? (lines.pop() ?? '') : '';
      lines.push(start + (line?.translateToString(true) ?? ''));
    }
    return lines.map((line) => line.trimEnd());
  }

  text(): string {
    return this.lines().join('\n').trimEnd();
  }
}
