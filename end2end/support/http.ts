// Plain HTTP. Unlike `fetch`, it can set `Host` and follows no redirect.
import { request as send, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import { text as readText } from 'node:stream/consumers';

/** `undefined` leaves a header out. */
export type Headers = Record<string, string | undefined>;

export interface RequestOptions {
  method?: string;
  headers?: Headers;
  body?: string | Buffer;
}

export interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
  /** The parsed text, if the reply says that it is JSON. */
  body?: Record<string, unknown>;
}

export function presentHeaders(headers: Headers): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
}

export async function readReply(response: IncomingMessage): Promise<Reply> {
  const text = await readText(response);
  const isJson = text !== '' && response.headers['content-type']?.includes('json');
  const body = isJson ? JSON.parse(text) : undefined;
  return { status: response.statusCode ?? 0, headers: response.headers, text, body };
}

export function request(url: string, { method, headers = {}, body }: RequestOptions = {}): Promise<Reply> {
  return new Promise((resolve, reject) => {
    // No pooling: a kept connection would go stale when the server restarts.
    send(url, { method, headers: presentHeaders(headers), agent: false })
      .on('response', (response) => resolve(readReply(response)))
      .on('error', reject)
      .end(body);
  });
}
