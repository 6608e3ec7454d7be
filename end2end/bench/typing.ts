// Someone at a shell and in Vim, and what each of their keys should do to the line.
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/wait.ts';
import { scramble } from './samples.ts';
import type { Place } from './screen-record.ts';
import type { TerminalPage } from './terminal-page.ts';

export const ZSH_PROMPT = '❯';
const KEY_NAMES: Record<string, string> = { '⌫': 'Backspace', '←': 'ArrowLeft', '→': 'ArrowRight' };

const BEFORE_VIM = [
  'mkdir -p notes/drafts',
  'cd ntoes⌫⌫⌫⌫otes',
  'echo "first draft" > drafts/plan.txt',
  'grep draft drafts/plan.txt←←←←←←←←←←←←←←←←←←←←←-n ',
];
const IN_VIM = [
  'Move the nightly backup to the second dsi⌫⌫isk before Friday.',
  'Ask wether←←←←←h→→→→→ the old logs can go.',
  'The staging server needs a new certificate in March.',
  'Write down how to restore from a snapshto⌫⌫ot.',
];
const AFTER_VIM = ['wc -l todo.txt', 'echo "second draft" >> drafts/plan.txt', 'sort todo.txt | haed⌫⌫⌫ead -n 2', 'ls -l drafts'];

/** A line being edited, from where it starts on the screen. */
export interface Line extends Place {
  text: string;
  cursor: number;
}

export interface Key {
  name: string;
  /** The line after this key. Enter, Escape and Vim's `i` edit none. */
  line?: Line;
}

function edit(line: Line, name: string): Line {
  const { text, cursor } = line;
  if (name === 'ArrowLeft') return { ...line, cursor: cursor - 1 };
  if (name === 'ArrowRight') return { ...line, cursor: cursor + 1 };
  if (name === 'Backspace') return { ...line, text: text.slice(0, cursor - 1) + text.slice(cursor), cursor: cursor - 1 };
  return { ...line, text: text.slice(0, cursor) + name + text.slice(cursor), cursor: cursor + 1 };
}

interface Cursor extends Place {
  inVim: boolean;
  /** The text to its left. */
  after: string;
}

export class Typist {
  readonly keys: Key[] = [];
  private promptRow = -1;

  constructor(private readonly page: TerminalPage) {}

  /** Gives what Vim should have saved in notes/todo.txt. */
  async work(quick: boolean): Promise<string> {
    const some = (lines: string[]) => (quick ? lines.slice(0, 2) : lines);
    for (const command of [...some(BEFORE_VIM), 'vim todo.txt']) await this.command(command);
    let saved = '';
    for (const [row, keys] of some(IN_VIM).entries()) {
      if (row > 0) await this.press({ name: 'Enter' });
      const start = await this.waitFor("Vim's line", (cursor) => cursor.inVim && cursor.row === row && cursor.col === 0);
      if (row === 0) await this.press({ name: 'i' });
      saved += `${await this.type(start, keys)}\n`;
    }
    await this.press({ name: 'Escape' });
    await this.type({ row: (await this.page.grid()).rows - 1, col: 0 }, ':wq');
    await this.press({ name: 'Enter' });
    for (const command of some(AFTER_VIM)) await this.command(command);
    await this.prompt();
    return saved;
  }

  private async prompt(): Promise<Place> {
    const isNew = ({ inVim, row, after }: Cursor) => !inVim && row > this.promptRow && after.endsWith(`${ZSH_PROMPT} `);
    const start = await this.waitFor('the prompt', isNew);
    this.promptRow = start.row;
    return start;
  }

  private async command(keys: string): Promise<void> {
    await this.type(await this.prompt(), keys);
    await this.press({ name: 'Enter' });
  }

  private async type(start: Place, keys: string): Promise<string> {
    let line: Line = { ...start, text: '', cursor: 0 };
    for (const name of [...keys].map((key) => KEY_NAMES[key] ?? key)) {
      line = edit(line, name);
      await this.press({ name, line });
    }
    return line.text;
  }

  private async press(key: Key): Promise<void> {
    this.keys.push(key);
    await Promise.all([this.page.keyboard.press(key.name), this.gap()]);
  }

  private gap(): Promise<void> {
    return sleep(100 + (scramble(this.keys.length) % 101));
  }

  private async waitFor(what: string, isReady: (cursor: Cursor) => boolean): Promise<Place> {
    const read = () =>
      this.page.page.evaluate((): Cursor => {
        const buffer = window.shownTerminal!.buffer.active;
        const [row, col] = [buffer.baseY + buffer.cursorY, buffer.cursorX];
        return { row, col, inVim: buffer.type === 'alternate', after: buffer.getLine(row)!.translateToString(false, 0, col) };
      });
    const { row, col } = await until(what, () => read().then((cursor) => isReady(cursor) && cursor));
    // Nobody types in the instant that the screen comes back.
    await this.gap();
    return { row, col };
  }
}
