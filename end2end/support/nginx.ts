// A real Nginx on loopback, with TLS and a site from deploy/nginx.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request as send } from 'node:https';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { presentHeaders, readReply, type Reply, type RequestOptions } from './http.ts';
import { Program } from './program.ts';
import type { Server } from './server.ts';
import { until } from './wait.ts';

const SHIPPED = fileURLToPath(new URL('../../deploy/nginx', import.meta.url));
export const ADMIN_EMAIL = 'root@corp.test';

/** The host's own nginx.conf. Its timeouts are far below the ping interval, so a site that relied on them would fail. */
const hostConfiguration = (site: string) => `
  daemon off;
  master_process off;
  pid nginx.pid;
  events {}
  http {
    access_log access.log;
    ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`).join(' ')}
    proxy_read_timeout 2s;
    include neural-terminal/${site};
  }`;

export class Nginx {
  private readonly root = mkdtempSync(join(tmpdir(), 'neural-nginx-'));
  private readonly folder = join(this.root, 'neural-terminal');
  /** Holds the port until Nginx takes it, since the server must know its origin first. */
  private readonly placeholder = createServer();
  private program?: Program;
  origin = '';
  certificate = '';

  /** Picks a port and makes a certificate, and starts nothing yet. */
  static async prepare(): Promise<Nginx> {
    const nginx = new Nginx();
    await once(nginx.placeholder.listen(0, '127.0.0.1'), 'listening');
    nginx.origin = `https://127.0.0.1:${(nginx.placeholder.address() as AddressInfo).port}`;
    const cwd = join(nginx.folder, 'private');
    mkdirSync(cwd, { recursive: true });
    const key = '-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem';
    const subject = '-subj /CN=end2end -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', `req -x509 ${key} ${subject} -out fullchain.pem`.split(' '), { cwd, stdio: 'pipe' });
    nginx.certificate = readFileSync(join(cwd, 'fullchain.pem'), 'utf8');
    return nginx;
  }

  get accessLog(): string {
    return readFileSync(join(this.root, 'access.log'), 'utf8');
  }

  get errorLog(): string {
    return this.program?.stderr ?? '';
  }

  /** Serves auth-proxy.conf if there is a sign-in service, else auth-accounts.conf. Only addresses and the log's path change. */
  async start(server: Server, signInPort?: number): Promise<void> {
    for (const name of readdirSync(SHIPPED).filter((name) => name.endsWith('.conf'))) {
      const text = readFileSync(join(SHIPPED, name), 'utf8')
        .replace(/^listen .*443 ssl;\n(listen .*\n)*/m, `listen ${new URL(this.origin).host} ssl;\n`)
        .replace(/127\.0\.0\.1:(18790|4180)\b/g, (_, port) => `127.0.0.1:${port === '4180' ? signInPort : server.port}`)
        .replace('/var/log/nginx/', '');
      writeFileSync(join(this.folder, name), text);
    }
    writeFileSync(join(this.folder, 'private/secret.conf'), `proxy_set_header X-Neural-Labs-Proxy-Secret ${server.proxySecret};`);
    writeFileSync(join(this.folder, 'private/admins.conf'), `${ADMIN_EMAIL} admin;`);
    writeFileSync(join(this.root, 'nginx.conf'), hostConfiguration(signInPort ? 'auth-proxy.conf' : 'auth-accounts.conf'));

    await once(this.placeholder.close(), 'close');
    const args = ['-e', 'stderr', '-p', this.root, '-c', join(this.root, 'nginx.conf')];
    const program = new Program(args, { PATH: `${process.env.PATH}:/usr/sbin` }, this.root, 'nginx');
    this.program = program;
    const answers = () => this.request('/healthz').then(({ status }) => status === 200, () => false);
    await until(() => `Nginx:\n${this.errorLog}`, () => program.exit !== undefined || answers());
    if (program.exit) throw new Error(`Nginx ended at start:\n${this.errorLog}`);
  }

  /** A request that carries only the headers given. */
  request(path: string, { method, headers = {}, body }: RequestOptions = {}): Promise<Reply> {
    return new Promise((resolve, reject) => {
      send(this.origin + path, { method, headers: presentHeaders(headers), ca: this.certificate, agent: false })
        .on('response', (response) => resolve(readReply(response)))
        .on('error', reject)
        .end(body);
    });
  }

  async stop(): Promise<void> {
    this.placeholder.close();
    await this.program?.signal('SIGKILL');
    rmSync(this.root, { recursive: true, force: true });
  }
}
