// A shell that is typed at one line at a time, whatever its prompt looks like.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Person } from '../../support/api.ts';
import type { Server } from '../../support/server.ts';
import { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';

const LINE = /\x1b]133;C.*?\x07([^]*?)\x1b]133;D[^]*\x1b]133;B\x07/;
const SEQUENCES = /\x1b].*?\x07|\x1b\[[ -?]*[@-~]|\r/g;

export function writeHome(server: Server, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(server.home, name)), { recursive: true });
    writeFileSync(join(server.home, name), `${text}\n`, { mode: 0o755 });
  }
}

export class Prompted {
  private constructor(readonly viewer: Viewer) {}

  static async open(person: Person): Promise<Prompted> {
    const { id } = await person.createTerminal({ cols: 80, rows: 24 });
    // A snapshot holds no marks, so ask for the output from its first byte.
    const shell = new Prompted(await Viewer.connect(person, id, { after: 0, emulator: true }));
    await shell.type('', /\x1b]133;B\x07/, 0);
    return shell;
  }

  /** Waits for the output that follows the keys to match. */
  async type(keys: string, pattern: RegExp, start = this.viewer.bytes().length): Promise<string[]> {
    const output = () => this.viewer.bytes().subarray(start).toString();
    this.viewer.type(keys);
    const match = await until(() => `${pattern} in ${JSON.stringify(output())}`, () => pattern.exec(output()));
    await this.viewer.settled();
    return match;
  }

  /** What the line printed between its marks, once the next prompt is there. */
  async run(line: string): Promise<string> {
    const [, output] = await this.type(`${line}\r`, LINE);
    return output.replace(SEQUENCES, '').trim();
  }
}
