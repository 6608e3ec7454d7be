// A real server with folders of its own.
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Person } from './api.ts';
import { request, type Reply, type RequestOptions } from './http.ts';
import { Program, type Environment, type Exit } from './program.ts';
import { until } from './wait.ts';

export interface ServerOptions {
  /** `proxy` unless given. */
  auth?: 'accounts' | 'proxy';
  /** Further flags, such as `['--public-origin', link.origin]`. */
  args?: string[];
  env?: Environment;
  binary?: string;
}

export class Server {
  /** Holds the three folders below, and is removed by `stop`. */
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'neural-terminal-')));
  readonly workspace = join(this.root, 'workspace');
  readonly home = join(this.root, 'home');
  readonly dataDir = join(this.root, 'data');
  readonly proxySecret = randomBytes(24).toString('hex');
  port = 0;
  private program!: Program;

  private constructor(private readonly options: ServerOptions) {
    mkdirSync(this.workspace);
    mkdirSync(this.home);
  }

  static async start(options: ServerOptions = {}): Promise<Server> {
    const server = new Server(options);
    try {
      await server.launch();
    } catch (error) {
      await server.stop();
      throw error;
    }
    return server;
  }

  /** Where the server listens. The harness connects here, whatever the public origin. */
  get address(): string {
    return `http://127.0.0.1:${this.port}`;
  }

  /** What a browser opens: `--public-origin` if it was given, else the address. */
  get origin(): string {
    const args = this.options.args ?? [];
    const flag = args.indexOf('--public-origin');
    const given = flag >= 0 ? args[flag + 1] : this.options.env?.NEURAL_LABS_PUBLIC_ORIGIN;
    return given ? new URL(given).origin : this.address;
  }

  get pid(): number {
    return this.program.pid;
  }

  /** The local hosts on this server's folders, whether or not it is running. */
  get hostPids(): number[] {
    const isHost = (pid: string) => {
      try {
        const words = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
        return words.includes('\0local-host\0') && words.includes(this.root);
      } catch {
        return false;
      }
    };
    return readdirSync('/proc').filter((name) => /^\d+$/.test(name) && isHost(name)).map(Number);
  }

  /** The server and its hosts: all that counts as ours, beside the shells. */
  get pids(): number[] {
    return [this.pid, ...this.hostPids];
  }

  /** Output since the last start. */
  get stdout(): string {
    return this.program.stdout;
  }

  get stderr(): string {
    return this.program.stderr;
  }

  /** A request that carries only the headers given. */
  request(path: string, options?: RequestOptions): Promise<Reply> {
    return request(this.address + path, options);
  }

  /** Someone whom the proxy vouches for. */
  person(id: string, { admin = false } = {}): Person {
    return new Person(this, {
      'X-Neural-Labs-Proxy-Secret': this.proxySecret,
      'X-Forwarded-User': id,
      ...(admin && { 'X-Neural-Labs-Role': 'admin' }),
    });
  }

  /** A new one-use link for the administrator, from `neural-terminal link`. */
  async signInLink(): Promise<string> {
    const args = ['link', '--data-dir', this.dataDir];
    const link = new Program(args, { HOME: this.home }, this.root, this.options.binary);
    const { code } = await link.finished();
    if (code !== 0) throw new Error(`No sign-in link: ${link.stderr}`);
    return link.stdout.trim();
  }

  /** Submits a link's token as the sign-in page does. */
  redeem(link: string, origin = this.origin): Promise<Reply> {
    return this.request('/sign-in', {
      method: 'POST',
      headers: { Origin: origin, 'Content-Type': 'application/x-www-form-urlencoded' },
      body: new URL(link).searchParams.toString(),
    });
  }

  /** Someone signed in by cookie, through a new link unless one is given. */
  async signIn(link?: string): Promise<Person> {
    const reply = await this.redeem(link ?? (await this.signInLink()));
    const cookie = reply.headers['set-cookie']?.[0]?.split(';')[0];
    if (!cookie) throw new Error(`Sign-in answered ${reply.status}: ${reply.text}`);
    return new Person(this, { Cookie: cookie });
  }

  /** Ends the process and keeps its folders; `restart` brings it back. */
  terminate(signal: NodeJS.Signals = 'SIGTERM'): Promise<Exit> {
    return this.program.signal(signal);
  }

  /** Starts again on the same port and folders. */
  async restart(signal?: NodeJS.Signals): Promise<void> {
    await this.terminate(signal);
    await this.launch();
  }

  /** Runs `neural-terminal restart` to its end. */
  async restartInPlace(...flags: string[]): Promise<Program> {
    const command = new Program(['restart', '--data-dir', this.dataDir, ...flags], { HOME: this.home }, this.root);
    await command.finished();
    return command;
  }

  async stop(): Promise<void> {
    try {
      await this.terminate();
    } finally {
      // A shell may still be saving its history.
      rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
      await until('hosts to leave with their folder', () => this.hostPids.length === 0);
    }
  }

  private async launch(): Promise<void> {
    const { auth = 'proxy', args = [], env, binary } = this.options;
    // Variables, not flags, so that a test's own `args` or `env` can override any of them.
    const settings = {
      HOME: this.home,
      NEURAL_LABS_LISTEN: `127.0.0.1:${this.port}`,
      NEURAL_LABS_DATA_DIR: this.dataDir,
      NEURAL_LABS_WORKSPACE_ROOT: this.workspace,
      NEURAL_LABS_AUTH: auth,
      NEURAL_LABS_PROXY_SECRET: auth === 'proxy' ? this.proxySecret : undefined,
    };
    const program = new Program(args, { ...settings, ...env }, this.root, binary);
    this.program = program;
    const port = () => /^Listening on https?:\/\/\S+:(\d+)\n/m.exec(program.stdout)?.[1];
    await program.changes.until(() => `the server:\n${program.stderr}`, () => port() ?? program.exit);
    if (!port()) throw new Error(`The server ended at start: ${program.stderr}`);
    this.port = Number(port());
  }
}
