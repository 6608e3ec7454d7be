// What a terminal must show, worked out from the commands that were typed and not from anything the server sent.
import type { Emulator } from '../../support/emulator.ts';

/** Lines never wrap, so a resize that races with output cannot change what is right. */
export const NARROWEST = 40;

export class Transcript {
  private count = 0;
  /** Oldest first. Each has the text that follows its lines' numbers. */
  private readonly batches: { first: number; words: string; colour: number }[] = [];

  /** Gives the command that prints some more numbered lines. The shell expands `words` to `expanded`. */
  add(lines: number, colour: number, words: string, expanded = words): string {
    const first = this.count + 1;
    this.count += lines;
    this.batches.push({ first, words: expanded, colour });
    return String.raw`seq -f $'\e[3${colour}m'"%.0f ${words}"$'\e[m' ${first} ${this.count}`;
  }

  /** The first way in which an emulator is wrong. Every line that it holds counts, with its colour. */
  difference({ terminal }: Emulator): string | undefined {
    const buffer = terminal.buffer.active;
    const cursorRow = buffer.baseY + buffer.cursorY;
    const textAt = (row: number) => buffer.getLine(row)?.translateToString(true).trimEnd() ?? '';
    if (buffer.cursorX !== 0) return `the cursor is in column ${buffer.cursorX}`;
    for (let row = cursorRow; row < buffer.length; row++) {
      if (textAt(row) !== '') return `"${textAt(row)}" is at or below the cursor`;
    }
    let batch = this.batches.length - 1;
    for (let row = cursorRow - 1, number = this.count; row >= 0; row--, number--) {
      if (number < 1) return `"${textAt(row)}" is above the first line`;
      if (number < this.batches[batch].first) batch--;
      const { words, colour } = this.batches[batch];
      if (textAt(row) !== `${number} ${words}`) return `"${textAt(row)}" is in place of "${number} ${words}"`;
      if (buffer.getLine(row)?.getCell(0)?.getFgColor() !== colour) return `line ${number} has the wrong colour`;
    }
    const least = Math.min(this.count, terminal.rows - 1);
    return cursorRow < least ? `it holds ${cursorRow} lines of ${this.count}` : undefined;
  }
}
