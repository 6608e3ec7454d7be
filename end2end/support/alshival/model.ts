// A stand-in for a language model, on loopback, in each vendor's protocol.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { chatCompletions } from './real/dialects/chat-completions.ts';
import type { Conversation, Dialect, Move, Refusal } from './real/dialects/dialect.ts';
import { generateContent } from './real/dialects/generate-content.ts';
import { messages } from './real/dialects/messages.ts';
import { responses } from './real/dialects/responses.ts';

export type { Conversation, Move };

export const MODEL_KEY = 'key-that-only-the-agent-gets';

const DIALECTS: Dialect[] = [chatCompletions, responses, messages, generateContent];

function hasKey({ headers }: IncomingMessage): boolean {
  return [headers.authorization?.replace(/^Bearer /, ''), headers['x-api-key'], headers['x-goog-api-key']].includes(MODEL_KEY);
}

function refuse(response: ServerResponse, { status, body }: Refusal): void {
  response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
}

function eventOf(data: object | string): string {
  if (typeof data === 'string') return `data: ${data}\n\n`;
  return `${'type' in data ? `event: ${data.type}\n` : ''}data: ${JSON.stringify(data)}\n\n`;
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

  get origin(): string {
    return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  async close(): Promise<void> {
    this.listener.closeAllConnections();
    await once(this.listener.close(), 'close');
  }

  private async complete(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname } = new URL(request.url!, this.origin);
    const dialect = DIALECTS.find(({ path }) => path.test(pathname));
    if (!dialect) return refuse(response, { status: 404 });
    // Codex tries a WebSocket first, and gives that up at once only on this status.
    if (request.headers.upgrade) return refuse(response, { status: 426 });
    if (!hasKey(request)) return refuse(response, { status: 401, body: dialect.error(401, 'Wrong API key') });
    const conversation = dialect.read((await json(request)) as never);
    // An agent also asks for a title, and offers no tools then.
    const move = conversation.tools.length > 0 ? this.script(conversation) : { say: 'A title' };
    if ('status' in move) return refuse(response, { body: dialect.error(move.status, 'The script refuses'), ...move });
    response.writeHead(200, { 'Content-Type': 'text/event-stream' });
    for (const data of dialect.stream(move)) response.write(eventOf(data));
    response.end();
  }
}
