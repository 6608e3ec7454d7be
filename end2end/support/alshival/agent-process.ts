// One process of the scripted agent: its side of ACP, and the ways in which it can go wrong.
import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { until } from '../wait.ts';
import { Turn } from './turn.ts';

export interface Manner {
  start: 'well' | 'signed_out' | 'crash' | 'hang';
  /** Laid over its answer to `initialize`. */
  hello?: Partial<acp.InitializeResponse>;
  /** Laid over its answer when a session opens. */
  offers?: { configOptions?: acp.SessionConfigOption[]; modes?: acp.SessionModeState };
  commands?: string[];
  /** Does its part of `authenticate`, after which it is signed in. */
  signIn?: (methodId: string, client: acp.AgentContext) => Promise<void>;
  /** How it takes up an earlier session. With `lost`, it offers to and then cannot; with `fatal`, it dies trying. */
  remembers: 'resume' | 'load' | 'nothing' | 'lost' | 'fatal';
}

interface Identity {
  pid: number;
  cwd: string;
  env: Record<string, string>;
  args: string[];
}

interface Session {
  id: string;
  method: 'new' | 'load' | 'resume';
  cwd: string;
  mcpServers: acp.McpServer[];
}

export const SIGN_IN_ADVICE = 'Run `scripted login` in a terminal';

export class AgentProcess {
  session?: Session;
  /** Each option that it was told to set, as `id=value`. */
  readonly settings: string[] = [];
  private turn?: Turn;
  private isFrozen = false;

  constructor(
    readonly identity: Identity,
    private readonly socket: Socket,
    private readonly manner: Manner,
    private readonly onTurn: (turn: Turn) => void,
  ) {
    if (manner.start === 'crash') this.crash();
    else if (manner.start === 'hang') socket.resume();
    else this.serve();
  }

  /** The MCP server that its session was given. */
  get mcp(): { url: string; headers: Record<string, string> } {
    const [server] = this.session?.mcpServers ?? [];
    if (!server || !('url' in server)) throw new Error(`No HTTP MCP server in ${JSON.stringify(this.session)}`);
    return { url: server.url, headers: Object.fromEntries(server.headers.map(({ name, value }) => [name, value])) };
  }

  get token(): string {
    return this.mcp.headers.Authorization.replace('Bearer ', '');
  }

  get isRunning(): boolean {
    return !this.socket.destroyed;
  }

  async ended(): Promise<void> {
    await until('the agent process to end', () => !this.isRunning);
  }

  /** Exits with code 3 and a line on stderr. */
  crash(): void {
    if (this.isFrozen && this.isRunning) process.kill(this.identity.pid, 'SIGCONT');
    this.socket.destroy();
  }

  /** Stops it dead, so that only SIGKILL ends it. */
  freeze(): void {
    this.isFrozen = true;
    process.kill(this.identity.pid, 'SIGSTOP');
  }

  /** Writes straight to its stdout. */
  print(bytes: string | Buffer): void {
    this.socket.write(bytes);
  }

  private serve(): void {
    const { readable, writable } = Duplex.toWeb(this.socket);
    acp
      .agent({ name: 'scripted' })
      .onRequest('initialize', () => ({
        protocolVersion: acp.PROTOCOL_VERSION,
        agentCapabilities: {
          mcpCapabilities: { http: true },
          promptCapabilities: { image: true },
          loadSession: ['resume', 'load', 'lost', 'fatal'].includes(this.manner.remembers),
          sessionCapabilities: this.manner.remembers === 'resume' ? { resume: {} } : {},
        },
        authMethods: [{ id: 'login', name: 'Log in', description: SIGN_IN_ADVICE }],
        ...this.manner.hello,
      }))
      .onRequest('authenticate', async ({ params, client }) => {
        if (!this.manner.signIn) throw acp.RequestError.methodNotFound('authenticate');
        await this.manner.signIn(params.methodId, client);
        this.manner.start = 'well';
        return {};
      })
      .onRequest('session/new', ({ params, client }) => {
        const sessionId = this.open('new', { ...params, sessionId: randomUUID() });
        const availableCommands = this.manner.commands?.map((name) => ({ name, description: `Runs ${name}` }));
        // As real agents do, only once it has answered.
        if (availableCommands) setImmediate(() => void client.notify('session/update', { sessionId, update: { sessionUpdate: 'available_commands_update', availableCommands } }));
        return { sessionId, ...this.manner.offers };
      })
      .onRequest('session/resume', ({ params }) => {
        this.open('resume', params);
        return { ...this.manner.offers };
      })
      .onRequest('session/set_mode', ({ params }) => {
        this.settings.push(`mode=${params.modeId}`);
        return {};
      })
      .onRequest('session/set_config_option', ({ params: { configId, value } }) => {
        if (value === 'broken') throw acp.RequestError.internalError({ details: 'That model is gone' });
        this.settings.push(`${configId}=${value}`);
        const set = Object.fromEntries(this.settings.map((setting) => setting.split('=')));
        const current = (option: acp.SessionConfigOption) => (option.type === 'boolean' ? set[option.id] === 'true' : (set[option.id] ?? option.currentValue));
        return { configOptions: (this.manner.offers?.configOptions ?? []).map((option) => ({ ...option, currentValue: current(option) })) };
      })
      .onRequest('session/load', async ({ params, client }) => {
        const sessionId = this.open('load', params);
        // A load replays the conversation, which the chat already holds.
        for (const sessionUpdate of ['user_message_chunk', 'agent_message_chunk'] as const) {
          await client.notify('session/update', { sessionId, update: { sessionUpdate, content: { type: 'text', text: 'Replayed.' } } });
        }
        return {};
      })
      .onRequest('session/prompt', ({ params, client }) => {
        this.turn = new Turn(this, params, client);
        this.onTurn(this.turn);
        return this.turn.response;
      })
      .onNotification('session/cancel', () => this.turn?.cancel())
      .connect(acp.ndJsonStream(writable, readable as ReadableStream<Uint8Array>));
  }

  private open(method: Session['method'], { sessionId, cwd, mcpServers = [] }: acp.ResumeSessionRequest): string {
    if (this.manner.start === 'signed_out') throw acp.RequestError.authRequired();
    if (this.manner.remembers === 'fatal' && method !== 'new') this.crash();
    if (this.manner.remembers === 'lost' && method !== 'new') throw acp.RequestError.resourceNotFound(sessionId);
    this.session = { id: sessionId, method, cwd, mcpServers };
    return sessionId;
  }
}
