// A stand-in for a language model: OpenAI's streamed chat completions, on loopback.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export const MODEL_KEY = 'key-that-only-the-agent-gets';

interface Completion {
  messages: { role: string; content: string | { text?: string }[] | null }[];
  tools?: { function: { name: string } }[];
}

export interface Conversation {
  messages: { role: string; text: string }[];
  tools: string[];
}

export type Move = { say: string } | { call: string; input: object };

function conversationOf({ messages, tools = [] }: Completion): Conversation {
  return {
    messages: messages.map(({ role, content }) => ({
      role,
      text: Array.isArray(content) ? content.map(({ text }) => text).join('\n') : (content ?? ''),
    })),
    tools: tools.map((tool) => tool.function.name),
  };
}

function deltasOf(move: Move): object[] {
  if ('say' in move) return move.say.split(/(?<= )/).map((content) => ({ content }));
  const call = { name: move.call, arguments: JSON.stringify(move.input) };
  return [{ tool_calls: [{ index: 0, id: `call_${randomUUID()}`, type: 'function', function: call }] }];
}

export class Model {
  /** Decides each reply. */
  script: (conversation: Conversation) => Move = () => ({ say: 'No script.' });
  private readonly listener = createServer((request, response) => {
    this.complete(request, response).catch((error) => response.writeHead(400).end(String(error)));
  });

  static async start(): Promise<Model> {
    const model = new Model();
    await once(model.listener.listen(0, '127.0.0.1'), 'listening');
    return model;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}/v1`;
  }

  async close(): Promise<void> {
    this.listener.closeAllConnections();
    await once(this.listener.close(), 'close');
  }

  private async complete(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.headers.authorization !== `Bearer ${MODEL_KEY}`) throw new Error('Wrong API key');
    const conversation = conversationOf((await json(request)) as Completion);
    // An agent also asks for a title, and offers no tools then.
    const move = conversation.tools.length > 0 ? this.script(conversation) : { say: 'A title' };
    const choices = [
      ...deltasOf(move).map((delta) => ({ delta })),
      { delta: {}, finish_reason: 'say' in move ? 'stop' : 'tool_calls' },
    ];
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    for (const choice of choices) response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`);
    response.end('data: [DONE]\n\n');
  }
}
