// Stands in for oauth2-proxy. The cookie `who` names the person, and /oauth2/start signs anyone in as alice.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';

/** Someone whose provider gives no address. */
export const WITHOUT_EMAIL = 'badge-7';

export class SignInService {
  /** The headers of every request so far. */
  readonly heard: IncomingHttpHeaders[] = [];

  private readonly listener = createServer((request, response) => {
    this.heard.push(request.headers);
    const url = new URL(request.url!, 'http://service');
    const who = /\bwho=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1];
    if (url.pathname === '/oauth2/start') {
      response.writeHead(302, { 'Set-Cookie': 'who=alice; Path=/; Secure', Location: url.searchParams.get('rd')! });
    } else if (who) {
      const email = who !== WITHOUT_EMAIL && { 'X-Auth-Request-Email': `${who}@corp.test` };
      response.writeHead(202, { 'X-Auth-Request-User': `id-${who}`, ...email });
    } else {
      response.writeHead(401);
    }
    response.end();
  });

  /** Gives the port. */
  async start(): Promise<number> {
    await once(this.listener.listen(0, '127.0.0.1'), 'listening');
    return (this.listener.address() as AddressInfo).port;
  }

  stop(): void {
    this.listener.close().closeAllConnections();
  }
}
