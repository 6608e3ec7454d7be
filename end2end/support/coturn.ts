// A real coturn on loopback, started by the script that a deployment uses.
import { randomBytes } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { accepts, freePort } from './ports.ts';
import { Program, type Environment } from './program.ts';
import type { ServerOptions } from './server.ts';
import { until } from './wait.ts';

const START = fileURLToPath(new URL('../../deploy/coturn/start', import.meta.url));

export const RELAY_IP = '127.0.0.1';
/** What the relay advertises, as it would behind NAT. Nothing listens there. */
export const EXTERNAL_IP = '127.0.0.2';
/** Lets the relay reach this machine, and nothing else. */
const LOOPBACK_ONLY = ['--allow-loopback-peers', '--denied-peer-ip=0.0.0.0-255.255.255.255', `--allowed-peer-ip=${RELAY_IP}`];

export function runStartScript(env: Environment, args: string[] = []): Program {
  return new Program(args, env, undefined, START);
}

export class Coturn {
  readonly secret = randomBytes(32).toString('hex');
  program?: Program;

  private constructor(readonly port: number) {}

  /** Picks a port and a secret, and starts nothing yet. */
  static async prepare(): Promise<Coturn> {
    return new Coturn(await freePort());
  }

  url(transport: 'udp' | 'tcp'): string {
    return `turn:${RELAY_IP}:${this.port}?transport=${transport}`;
  }

  /** What makes a server hand out credentials for this relay. */
  serverOptions(...transports: ('udp' | 'tcp')[]): ServerOptions {
    const urls = transports.map((transport) => this.url(transport));
    return { args: ['--turn-urls', urls.join(',')], env: { NEURAL_LABS_TURN_SECRET: this.secret } };
  }

  async start(secret: Environment = { NEURAL_LABS_TURN_SECRET: this.secret }): Promise<void> {
    const addresses = { NEURAL_LABS_TURN_RELAY_IP: RELAY_IP, NEURAL_LABS_TURN_EXTERNAL_IP: EXTERNAL_IP };
    const program = runStartScript({ ...addresses, ...secret }, [`--listening-port=${this.port}`, ...LOOPBACK_ONLY]);
    this.program = program;
    const log = () => program.stdout + program.stderr;
    await until(() => `coturn:\n${log()}`, () => program.exit !== undefined || accepts(this.port));
    if (program.exit) throw new Error(`coturn ended at start:\n${log()}`);
  }

  async stop(): Promise<void> {
    await this.program?.signal('SIGKILL');
  }
}
