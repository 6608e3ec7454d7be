// A stand-in for a browser's push service, and for ntfy. It checks VAPID, and decrypts with a library that the server does not use.
import { createECDH, createPublicKey, randomBytes, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { Person } from './api.ts';
import { Changes } from './wait.ts';
import type { PushKey } from './wire.ts';

const ece: { decrypt(sealed: Buffer, options: object): Buffer } = createRequire(import.meta.url)('http_ece');

export interface Pushed {
  title: string;
  body: string;
  path?: string;
  count?: number;
  click?: string;
}

/** One browser's subscription, or one ntfy topic. */
export class Mailbox {
  readonly received: Pushed[] = [];
  /** Every post, whatever became of it. */
  posts = 0;
  /** What the next posts get in place of being taken: a status, or no answer at all. */
  answers: (number | 'hang')[] = [];
  serverKey?: string;
  readonly changes = new Changes();
  readonly key = createECDH('prime256v1');
  readonly keys = { p256dh: this.key.generateKeys('base64url'), auth: randomBytes(16).toString('base64url') };
  private taken = 0;

  constructor(readonly endpoint: string) {}

  /** The oldest that this has not returned yet. */
  async next(): Promise<Pushed> {
    await this.changes.until(() => `a push after ${JSON.stringify(this.received)}`, () => this.received.length > this.taken);
    return this.received[this.taken++];
  }

  async posted(count: number): Promise<void> {
    await this.changes.until(() => `${count} posts, of which ${this.posts} came`, () => this.posts >= count);
  }
}

export class PushService {
  /** What was wrong with any post. */
  readonly faults: string[] = [];
  private readonly mailboxes = new Map<string, Mailbox>();
  private readonly listener = createServer((request, response) => {
    this.take(request, response).catch((error) => {
      this.faults.push(String(error));
      response.writeHead(400).end();
    });
  });

  static async start(): Promise<PushService> {
    const service = new PushService();
    await once(service.listener.listen(0, '127.0.0.1'), 'listening');
    return service;
  }

  get host(): string {
    return `127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  mailbox(): Mailbox {
    const path = `/${randomBytes(12).toString('hex')}`;
    const mailbox = new Mailbox(`http://${this.host}${path}`);
    this.mailboxes.set(path, mailbox);
    return mailbox;
  }

  /** As a browser of this person's would. */
  async subscribe(person: Person): Promise<Mailbox> {
    const mailbox = this.mailbox();
    mailbox.serverKey = (await person.call<PushKey>('push/key')).key;
    await person.call('push/subscribe', { endpoint: mailbox.endpoint, ...mailbox.keys });
    return mailbox;
  }

  async close(): Promise<void> {
    this.listener.closeAllConnections();
    await once(this.listener.close(), 'close');
  }

  private async take(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? '', `http://${this.host}`);
    const mailbox = this.mailboxes.get(url.pathname);
    if (!mailbox) throw new Error(`Nothing is at ${url.pathname}`);
    const body = await buffer(request);
    const answer = mailbox.answers.shift();
    if (answer === undefined) mailbox.received.push(mailbox.serverKey ? unseal(request, body, mailbox) : readNtfy(url, body));
    if (answer !== 'hang') response.writeHead(answer ?? 201, { Location: '/redirected' }).end();
    mailbox.posts++;
    mailbox.changes.notify();
  }
}

function readNtfy({ searchParams }: URL, body: Buffer): Pushed {
  return { title: searchParams.get('title') ?? '', click: searchParams.get('click') ?? '', body: body.toString() };
}

function unseal({ headers }: IncomingMessage, sealed: Buffer, mailbox: Mailbox): Pushed {
  const [, header, claims, signature, key] = /^vapid t=([\w-]+)\.([\w-]+)\.([\w-]+), ?k=([\w-]+)$/.exec(headers.authorization ?? '') ?? [];
  if (key !== mailbox.serverKey) throw new Error('The key is not the one that the browser subscribed with');
  const point = Buffer.from(key, 'base64url');
  const jwk = { kty: 'EC', crv: 'P-256', x: point.subarray(1, 33).toString('base64url'), y: point.subarray(33).toString('base64url') };
  const signer = { key: createPublicKey({ key: jwk, format: 'jwk' }), dsaEncoding: 'ieee-p1363' } as const;
  const read = (part: string) => JSON.parse(Buffer.from(part, 'base64url').toString());
  const { aud, exp, sub } = read(claims);
  const checks = {
    signature: read(header).alg === 'ES256' && verify('sha256', Buffer.from(`${header}.${claims}`), signer, Buffer.from(signature, 'base64url')),
    audience: aud === new URL(mailbox.endpoint).origin,
    expiry: exp > Date.now() / 1000 && exp <= Date.now() / 1000 + 24 * 60 * 60,
    contact: /^(mailto|https):/.test(sub),
    headers: headers['content-encoding'] === 'aes128gcm' && Number(headers.ttl) > 0 && /^[\w-]{1,32}$/.test(String(headers.topic)),
  };
  for (const [name, holds] of Object.entries(checks)) if (!holds) throw new Error(`The push has the wrong ${name}`);
  return JSON.parse(ece.decrypt(sealed, { version: 'aes128gcm', privateKey: mailbox.key, authSecret: mailbox.keys.auth }).toString());
}
