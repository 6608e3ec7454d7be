// One prompt to the scripted agent, and what the test can do in answer.
import { randomUUID } from 'node:crypto';
import * as acp from '@agentclientprotocol/sdk';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { AgentProcess } from './agent-process.ts';

const OPTIONS: acp.PermissionOption[] = [
  { optionId: 'once', name: 'Allow once', kind: 'allow_once' },
  { optionId: 'always', name: 'Always allow', kind: 'allow_always' },
  { optionId: 'reject', name: 'Reject', kind: 'reject_once' },
];

export class Turn {
  /** The prompt's blocks of text. */
  readonly blocks: string[];
  readonly response: Promise<acp.PromptResponse>;
  wasCancelled = false;
  /** Set it to make an agent that carries on after `session/cancel`. */
  ignoresCancel = false;
  private resolve!: (response: acp.PromptResponse) => void;
  private reject!: (error: Error) => void;

  constructor(
    readonly process: AgentProcess,
    readonly request: acp.PromptRequest,
    private readonly client: acp.AgentContext,
  ) {
    this.blocks = request.prompt.map((block) => (block.type === 'text' ? block.text : `[${block.type}]`));
    this.response = new Promise((resolve, reject) => ([this.resolve, this.reject] = [resolve, reject]));
  }

  /** What the person wrote, or a command's result. */
  get text(): string {
    return this.blocks.at(-1) ?? '';
  }

  /** Everything before that. */
  get context(): string {
    return this.blocks.slice(0, -1).join('\n');
  }

  get snapshots(): string {
    return this.blocks.slice(0, -1).find((block) => block.startsWith('<terminal-snapshots')) ?? '';
  }

  get terminalIds(): string[] {
    return [...this.snapshots.matchAll(/<terminal id="([^"]+)"/g)].map(([, id]) => id);
  }

  update(update: acp.SessionUpdate): Promise<void> {
    return this.client.notify('session/update', { sessionId: this.request.sessionId, update });
  }

  say(text: string): Promise<void> {
    return this.update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
  }

  /** Says it a few characters at a time, as fast as the server reads. */
  async stream(text: string, chunkLength: number): Promise<void> {
    for (let start = 0; start < text.length; start += chunkLength) await this.say(text.slice(start, start + chunkLength));
  }

  async end(text?: string, stopReason: acp.StopReason = 'end_turn'): Promise<void> {
    if (text) await this.say(text);
    this.resolve({ stopReason });
  }

  /** Answers the prompt with a JSON-RPC error. */
  fail(error: acp.RequestError): void {
    this.reject(error);
  }

  cancel(): void {
    this.wasCancelled = true;
    if (!this.ignoresCancel) this.resolve({ stopReason: 'cancelled' });
  }

  /** Reports a tool call, and gives the function that reports its end. */
  async startTool(title: string, rawInput?: object): Promise<(text: string, status?: acp.ToolCallStatus) => Promise<void>> {
    const toolCallId = randomUUID();
    await this.update({ sessionUpdate: 'tool_call', toolCallId, title, rawInput, status: 'in_progress' });
    return (text, status = 'completed') =>
      this.update({ sessionUpdate: 'tool_call_update', toolCallId, status, content: [{ type: 'content', content: { type: 'text', text } }] });
  }

  /** Calls the server's MCP tool with the session's header, and reports it as a tool call. A refusal is returned too. */
  async useTool<T = Record<string, unknown>>(name: string, input: Record<string, unknown> = {}): Promise<T> {
    const finish = await this.startTool(`mcp__alshival__${name}`, input);
    const { url, headers } = this.process.mcp;
    const mcp = new Client({ name: 'scripted', version: '1' });
    await mcp.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
    const { structuredContent, isError } = await mcp.callTool({ name, arguments: input }).finally(() => mcp.close());
    await finish(JSON.stringify(structuredContent), isError ? 'failed' : 'completed');
    return structuredContent as T;
  }

  /** Asks permission, and gives the chosen option's id, `cancelled`, or `gone` if the process ends first. */
  ask(title: string, rawInput?: object): Promise<string> {
    return this.askAbout({ toolCallId: randomUUID(), title, rawInput });
  }

  /** Asks for a form to be filled in. */
  question(message: string, properties: object, required: string[] = []): Promise<acp.CreateElicitationResponse> {
    const requestedSchema = { type: 'object', properties, required };
    const asked = this.client.request<acp.CreateElicitationResponse>('elicitation/create', { sessionId: this.request.sessionId, mode: 'form', message, requestedSchema });
    return asked.catch(() => ({ action: 'cancel' }));
  }

  askAbout(toolCall: acp.ToolCallUpdate, options = OPTIONS): Promise<string> {
    const request = { sessionId: this.request.sessionId, toolCall, options };
    return this.client.request<acp.RequestPermissionResponse>('session/request_permission', request).then(
      ({ outcome }) => (outcome.outcome === 'selected' ? outcome.optionId : outcome.outcome),
      (error) => (error instanceof acp.RequestError ? Promise.reject(error) : 'gone'),
    );
  }
}
