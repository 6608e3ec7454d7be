// An ACP agent that the test plays. Each process that the server starts is a relay to here.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Changes } from '../wait.ts';
import { AgentProcess, type Manner } from './agent-process.ts';
import type { Turn } from './turn.ts';

const RELAY = fileURLToPath(new URL('relay.js', import.meta.url));

export class ScriptedAgent {
  /** How processes behave from now on. */
  readonly manner: Manner = { start: 'well', remembers: 'resume' };
  readonly processes: AgentProcess[] = [];
  /** Every prompt so far, from any process. */
  readonly turns: Turn[] = [];
  private taken = 0;
  private readonly changes = new Changes();
  private readonly folder = mkdtempSync(join(tmpdir(), 'scripted-agent-'));
  private readonly address = join(this.folder, 'socket');
  private readonly listener = createServer((socket) => this.admit(socket));

  /** For `--agent-command`. */
  readonly command = `'${process.execPath}' '${RELAY}' '${this.address}'`;
  /** A folder for PATH, empty until `install`. */
  readonly bin = join(this.folder, 'bin');

  static async start(): Promise<ScriptedAgent> {
    const agent = new ScriptedAgent();
    mkdirSync(agent.bin);
    await once(agent.listener.listen(agent.address), 'listening');
    return agent;
  }

  /** Puts it in `bin` under another program's name, which becomes its first argument. */
  install(name: string): void {
    writeFileSync(join(this.bin, name), `#!/bin/sh\nexec ${this.command} ${name} "$@"\n`, { mode: 0o755 });
  }

  /** The oldest prompt that the test has not yet taken. Its turn lasts until the test ends it. */
  async nextTurn(): Promise<Turn> {
    const index = this.taken++;
    return this.changes.until(`prompt ${index + 1} to reach the agent`, () => this.turns[index]);
  }

  /** Takes the next prompt, and answers it at once. */
  async answer(text: string): Promise<Turn> {
    const turn = await this.nextTurn();
    await turn.end(text);
    return turn;
  }

  async close(): Promise<void> {
    for (const process of this.processes) process.crash();
    await once(this.listener.close(), 'close');
    rmSync(this.folder, { recursive: true, force: true });
  }

  private admit(socket: Socket): void {
    const onTurn = (turn: Turn) => {
      this.turns.push(turn);
      this.changes.notify();
    };
    let received = Buffer.alloc(0);
    const readGreeting = (chunk: Buffer) => {
      received = Buffer.concat([received, chunk]);
      const end = received.indexOf('\n');
      if (end < 0) return;
      socket.off('data', readGreeting).pause();
      socket.unshift(received.subarray(end + 1));
      this.processes.push(new AgentProcess(JSON.parse(received.toString('utf8', 0, end)), socket, this.manner, onTurn));
    };
    // The server may kill a relay at any moment.
    socket.on('data', readGreeting).on('error', () => socket.destroy());
  }
}
