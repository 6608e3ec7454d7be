// Running `app.mjs` in a terminal, and reaching it as a browser would.
import { fileURLToPath } from 'node:url';
import type { Person } from '../../support/api.ts';
import type { Reply, RequestOptions } from '../../support/http.ts';
import type { Server } from '../../support/server.ts';
import type { Viewer } from '../../support/socket.ts';
import type { Preview } from '../../support/wire.ts';

export const APP = `${process.execPath} ${fileURLToPath(new URL('app.mjs', import.meta.url))}`;

/** Gives its port. */
export async function startApp(shell: Viewer, address = ''): Promise<number> {
  shell.type(`${APP} ${address}\r`);
  return Number((await shell.waitForText(/At http:\/\/localhost:(\d+)\/page/))[1]);
}

export class Visitor {
  cookie?: string;

  constructor(private readonly server: Server, readonly url: URL) {}

  /** Has spent the address that `previews/open` gave. */
  static async of(person: Person, terminal_id: string, port: number, headers = {}): Promise<Visitor> {
    const { body, text } = await person.callRaw('previews/open', { terminal_id, port }, headers);
    if (!body?.url) throw new Error(text);
    const visitor = new Visitor(person.server, new URL((body as Preview).url));
    visitor.cookie = (await visitor.enter()).headers['set-cookie']![0].split(';')[0];
    return visitor;
  }

  get headers() {
    return { Host: this.url.host, Cookie: this.cookie };
  }

  enter(): Promise<Reply> {
    return this.request(this.url.pathname + this.url.search);
  }

  request(path: string, options: RequestOptions = {}): Promise<Reply> {
    return this.server.request(path, { ...options, headers: { ...this.headers, ...options.headers } });
  }
}
