// An outside agent with a token, and the runner's `test` for one.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Person } from './api.ts';
import type { Headers, Reply } from './http.ts';
import type { Server } from './server.ts';
import type { Viewer } from './socket.ts';
import { expect, test as base } from './team.ts';
import { DEADLINE_MS, until } from './wait.ts';
import type { Attachment, Context, InputSent, Launch, NewToken, ReachableTerminals, Read, ScreenRead, TerminalInfo, Waited } from './wire.ts';

interface TokenOptions {
  channel_id?: string;
  name?: string;
  ttl_s?: number;
}

export class Agent {
  /** The text of every result so far: all that this agent has learned. */
  heard = '';
  /** Once connected, the tools are called through it. */
  mcp?: Client;

  constructor(readonly server: Server, readonly token: string, readonly tokenId = '') {}

  static async of(person: Person, options: TokenOptions = {}): Promise<Agent> {
    const { token, id } = await person.call<NewToken>('tokens/create', options);
    return new Agent(person.server, token, id);
  }

  async connectMcp(): Promise<Client> {
    const client = new Client({ name: 'end2end', version: '1' });
    const requestInit = { headers: { Authorization: `Bearer ${this.token}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', this.server.address), { requestInit }));
    return (this.mcp = client);
  }

  post(path: string, body: object = {}, headers: Headers = {}): Promise<Reply> {
    const usual = { Authorization: `Bearer ${this.token}`, 'Content-Type': 'application/json', Accept: 'application/json, text/event-stream' };
    return this.server.request(path, { method: 'POST', headers: { ...usual, ...headers }, body: JSON.stringify(body) });
  }

  /** Calls the server function, and gives the reply whatever its status. */
  async callRaw(tool: string, input: object = {}, headers: Headers = {}): Promise<Reply> {
    const reply = await this.post(`/api/v1/agent/${tool}`, input, headers);
    this.heard += reply.text;
    return reply;
  }

  /** Gives the result, or throws if the call was refused. */
  async call<T>(tool: string, input: object = {}): Promise<T> {
    if (!this.mcp) {
      const reply = await this.callRaw(tool, input);
      if (reply.status !== 200) throw new Error(`${tool} answered ${reply.status}: ${reply.text}`);
      return reply.body as T;
    }
    const result = await this.mcp.callTool({ name: tool, arguments: { ...input } });
    this.heard += JSON.stringify(result);
    if (result.isError) throw new Error(`${tool} failed: ${JSON.stringify(result.content)}`);
    return result.structuredContent as T;
  }

  async terminals(): Promise<TerminalInfo[]> {
    return (await this.call<ReachableTerminals>('list_terminals')).terminals;
  }

  read(terminal_id: string, after?: number, max_bytes?: number): Promise<Read> {
    return this.call('read_terminal', { terminal_id, after, max_bytes });
  }

  screen(terminal_id: string): Promise<ScreenRead> {
    return this.call('read_screen', { terminal_id });
  }

  async screenShowing(id: string, pattern: RegExp): Promise<ScreenRead> {
    let screen!: ScreenRead;
    await until(() => `${pattern} on:\n${screen.lines.join('\n')}`, async () => pattern.test((screen = await this.screen(id)).lines.join('\n')));
    return screen;
  }

  /** Gives the sequence to wait from. */
  async send(terminal_id: string, text?: string, ...keys: string[]): Promise<number> {
    return (await this.call<InputSent>('send_terminal_input', { terminal_id, text, keys })).sequence;
  }

  wait(terminal_id: string, after: number, options: { pattern?: string; timeout_ms?: number } = {}): Promise<Waited> {
    return this.call('wait_terminal', { terminal_id, after, timeout_ms: DEADLINE_MS, ...options });
  }

  async run(id: string, command: string): Promise<Waited> {
    return this.wait(id, await this.send(id, command, 'Enter'));
  }

  open(request_id: string, options: { command?: string; title?: string; cwd?: string; credential?: boolean } = {}): Promise<Launch> {
    return this.call('open_terminal', { request_id, ...options });
  }

  /** Repeats a request until its launch is over, one way or another. */
  async outcome(requestId: string, timeoutMs?: number): Promise<Launch> {
    const settled = (launch: Launch) => !['pending', 'claimed'].includes(launch.state) && launch;
    return until(`the launch ${requestId}`, async () => settled(await this.open(requestId)), timeoutMs);
  }
}

export async function pause(person: Person, terminal_id: string): Promise<void> {
  await person.call('terminals/set_agent_mode', { terminal_id, mode: 'status_only' });
}

export async function resume(person: Person, terminal_id: string): Promise<void> {
  await person.call('terminals/set_agent_mode', { terminal_id, mode: 'shared' });
}

export async function snapshots(person: Person, channel_id?: string): Promise<Attachment[]> {
  return (await person.call<Context>('chats/context', { channel_id })).snapshots;
}

/** Waits until people are, or are no longer, shown an agent at work. This is how to see that a wait has begun. */
export async function atWork(person: Person, id: string, expected = true): Promise<void> {
  await expect.poll(() => person.terminal(id), { intervals: [20] }).toMatchObject({ agent_active: expected });
}

interface Fixtures {
  /** Acts as `admin`. */
  agent: Agent;
  /** `admin`'s view of a new personal terminal, at its first prompt. */
  shell: Viewer;
  /** That terminal's id. */
  id: string;
}

export const test = base.extend<Fixtures>({
  plainShell: false,
  agent: async ({ admin }, use) => {
    const agent = await Agent.of(admin);
    await use(agent);
    await agent.mcp?.close();
  },
  shell: async ({ admin }, use) => {
    const viewer = await admin.join(await admin.createTerminal({ cols: 80, rows: 24 }));
    await viewer.waitForText(/[❯$#]$/m);
    await use(viewer);
  },
  id: ({ shell }, use) => use(shell.terminalId),
});

export { expect };
