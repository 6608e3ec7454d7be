// A program in a raw-mode terminal: it prints what the test says, and records what it is sent.
import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Person } from '../../support/api.ts';
import type { Viewer } from '../../support/socket.ts';
import { until } from '../../support/wait.ts';
import { openShell } from './shell.ts';

// Opening the pipe for writing too keeps `cat` from seeing its end between prints.
const SCRIPT = String.raw`stty raw -echo; mkfifo output; printf "\033cpuppet %s\r\n" ready; cat 0<>output & exec cat >input`;
const STATUS_QUERY = '\x1b[5n';
const STATUS_REPLY = '\x1b[0n';
const END_OF_INPUT = '<end of input>';

export class Puppet {
  private taken = 0;

  private constructor(
    readonly terminalId: string,
    private readonly folder: string,
  ) {}

  /** Starts in a new 80×24 terminal, and leaves it with no viewer. */
  static async start(person: Person): Promise<Puppet> {
    const folder = mkdtempSync(join(person.server.workspace, 'puppet-'));
    const viewer = await openShell(person);
    viewer.type(`cd '${folder}' && exec sh -c '${SCRIPT}'\r`);
    await viewer.waitForText('puppet ready');
    await until('the puppet to listen', () => existsSync(join(folder, 'input')));
    await viewer.close();
    return new Puppet(viewer.terminalId, folder);
  }

  print(output: string | Uint8Array): Promise<void> {
    return writeFile(join(this.folder, 'output'), output);
  }

  /** Prints, then a query, and waits for its reply: the server has then read it all, watched or not. */
  async printAndSync(output: string | Uint8Array): Promise<void> {
    await this.print(Buffer.concat([Buffer.from(output), Buffer.from(STATUS_QUERY)]));
    await this.takeInputUntil(STATUS_REPLY);
  }

  /** What the program has been sent and the test has not yet taken. */
  input(): Buffer {
    return readFileSync(join(this.folder, 'input')).subarray(this.taken);
  }

  /** Types a marker, and takes all that arrived before it. This is how to see that nothing more came. */
  takeInput(viewer: Viewer): Promise<string> {
    viewer.type(END_OF_INPUT);
    return this.takeInputUntil(END_OF_INPUT);
  }

  private async takeInputUntil(marker: string): Promise<string> {
    await until(
      () => `${JSON.stringify(marker)} after ${JSON.stringify(this.input().subarray(-200).toString())}`,
      () => this.input().includes(marker),
    );
    const input = this.input();
    const end = input.indexOf(marker);
    this.taken += end + marker.length;
    return input.subarray(0, end).toString();
  }
}
