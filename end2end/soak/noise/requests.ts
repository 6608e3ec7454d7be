// Random requests to every server function and route.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Person } from '../../support/api.ts';
import type { Headers, Reply, RequestOptions } from '../../support/http.ts';
import { DEADLINE_MS } from '../../support/wait.ts';
import { routes, serverFunctions } from '../surface.ts';
import type { Inventor } from './inventor.ts';

const METHODS = ['GET', 'GET', 'POST', 'POST', 'PUT', 'DELETE', 'HEAD', 'OPTIONS'];
const HEADERS = [
  ...['Accept', 'Accept-Encoding', 'Authorization', 'Content-Type', 'Cookie', 'Host', 'If-None-Match', 'Origin', 'Range', 'Referer'],
  ...['Sec-WebSocket-Protocol', 'User-Agent', 'X-Forwarded-For', 'X-Forwarded-User', 'X-Neural-Labs-Email', 'Mcp-Protocol-Version'],
];
const MCP_METHODS = ['tools/call', 'tools/call', 'tools/call', 'tools/list', 'initialize', 'ping', 'notifications/cancelled'];
/** These tools may rightly take their time, so they are left to run. */
const WAITS = /wait_terminal|open_terminal/;
const WAIT_MS = 20;
/** For headers, URLs and bodies that a route may refuse unread: more would reset the connection. */
const SHORT_BYTES = 2000;

export interface Callers {
  people: Person[];
  /** For `/sign-out`, which would cost the others their cookies. */
  spare: Person;
  agentToken: string;
}

export class Requests {
  readonly functions = serverFunctions();
  readonly routes = routes();
  readonly accepted = new Set<string>();
  readonly problems: string[] = [];
  sent = 0;

  constructor(private readonly inventor: Inventor) {}

  async round(callers: Callers): Promise<void> {
    const { inventor } = this;
    const { server } = callers.spare;
    const json = { 'Content-Type': 'application/json', Accept: 'application/json, text/event-stream' };
    const asAgent = { ...json, Authorization: `Bearer ${callers.agentToken}` };
    const as = (person = inventor.random.pick(callers.people)) => ({ ...json, ...person.headers, Origin: server.origin });
    const send = (path: string, options: RequestOptions) => this.judge(path, options, server.request(path, options));

    for (const [name, fields] of this.shuffled([...this.functions])) {
      const isTool = name.startsWith('agent/');
      const body = inventor.json(inventor.object(fields));
      const reply = await send(`/api/v1/${name}`, { method: 'POST', headers: isTool ? asAgent : as(), body });
      if (reply?.status === 200) this.accepted.add(name);
      if (!isTool) continue;
      const params = { name: name.replace('agent/', ''), arguments: inventor.object(fields) };
      const call = { jsonrpc: '2.0', id: inventor.oneIn(8) ? inventor.anything() : 1, method: inventor.random.pick(MCP_METHODS), params };
      await send('/mcp', { method: 'POST', headers: asAgent, body: inventor.json(call) });
    }
    for (const route of this.routes) {
      const usual = /agent|mcp/.test(route) ? asAgent : as(route === '/sign-out' ? callers.spare : undefined);
      const path = `${route.replace(/\*/g, () => inventor.random.pick(['current', this.urlText()]))}?name=${this.urlText()}&token=${this.urlText()}`;
      const method = inventor.random.pick(METHODS);
      const [type, body] = inventor.oneIn(2) ? ['application/json', inventor.bytes()] : ['application/x-www-form-urlencoded', `token=${this.urlText()}`];
      const headers = { ...usual, 'Content-Type': type, ...this.oddHeader() };
      await send(path, { method, headers, body: ['POST', 'PUT'].includes(method) ? body.slice(0, SHORT_BYTES) : undefined });
    }
  }

  private shuffled<T>(items: T[]): T[] {
    return [...items].map(() => items.splice(this.inventor.random.between(0, items.length - 1), 1)[0]);
  }

  private urlText(): string {
    const bytes = this.inventor.oneIn(4) ? this.inventor.bytes() : Buffer.from(this.inventor.text());
    return bytes.subarray(0, SHORT_BYTES).toString('hex').replace(/../g, '%$&');
  }

  private oddHeader(): Headers {
    const value = Buffer.from(this.inventor.text()).toString('latin1').replace(/[\0-\x1f\x7f]/g, '').slice(0, SHORT_BYTES);
    return this.inventor.oneIn(2) ? { [this.inventor.random.pick(HEADERS)]: value } : {};
  }

  /** Any refusal will do, but not an internal error, a dropped connection or silence. */
  private async judge(path: string, { method, body = '' }: RequestOptions, pending: Promise<Reply>): Promise<Reply | undefined> {
    this.sent++;
    const isWait = WAITS.test(path + body);
    const outcome = await Promise.race([pending.catch(String), sleep(isWait ? WAIT_MS : DEADLINE_MS, 'no answer', { ref: false })]);
    if (outcome === 'no answer' && isWait) return undefined;
    if (typeof outcome !== 'string' && outcome.status < 500) return outcome;
    const answer = typeof outcome === 'string' ? outcome : `${outcome.status} ${outcome.text.slice(0, 200)}`;
    this.problems.push(`${method} ${path.slice(0, 200)} with ${JSON.stringify(body.toString().slice(0, 200))} got ${answer}`);
    return undefined;
  }
}
