// A command that runs until the test lets it end.
import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Server } from '../../support/server.ts';

export class Gate {
  private readonly pipe: string;

  constructor(server: Server) {
    this.pipe = join(mkdtempSync(join(server.root, 'gate-')), 'pipe');
    execFileSync('mkfifo', [this.pipe]);
  }

  get command(): string {
    return `cat ${this.pipe}`;
  }

  open(): Promise<void> {
    return writeFile(this.pipe, '');
  }
}
