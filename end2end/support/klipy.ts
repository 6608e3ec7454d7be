// A stand-in for KLIPY: its API on loopback, and its media hosts inside the browser.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { BrowserContext } from '@playwright/test';

export const KLIPY_KEY = 'key-that-stays-on-the-server';
export const GIFS_IN_A_PAGE = 8;

export interface KlipyRequest {
  endpoint: string;
  parameters: Record<string, string>;
}

/** One result. Every third has no still. */
export function klipyResult(topic: string, number: number, origin = 'https://static.klipy.com') {
  const media = (form: string) => ({ url: `${origin}/${encodeURIComponent(topic)}/${number}/${form}` });
  return {
    id: `${topic}-${number}`,
    title: `${topic} ${number}`,
    content_description: '',
    media_formats: { gif: media('full'), tinygif: media('tiny'), ...(number % 3 > 0 && { preview: media('still') }) },
  };
}

export class Klipy {
  readonly requests: KlipyRequest[] = [];
  /** While set, it answers in place of the catalogue, which has two pages on any topic. */
  override?: (response: ServerResponse) => void;

  private readonly listener = createServer((request, response) => {
    const url = new URL(request.url ?? '', this.url);
    const parameters = Object.fromEntries(url.searchParams);
    this.requests.push({ endpoint: url.pathname, parameters });
    if (this.override) return this.override(response);
    const { q: topic = 'featured', pos } = parameters;
    const first = pos ? GIFS_IN_A_PAGE + 1 : 1;
    const results = Array.from({ length: GIFS_IN_A_PAGE }, (_, index) => klipyResult(topic, first + index));
    response.end(JSON.stringify({ results, next: pos ? '' : 'second-page' }));
  });

  static async start(): Promise<Klipy> {
    const klipy = new Klipy();
    await once(klipy.listener.listen(0, '127.0.0.1'), 'listening');
    return klipy;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}`;
  }

  requestsTo(endpoint: string): Record<string, string>[] {
    return this.requests.filter((request) => request.endpoint === `/v2/${endpoint}`).map((request) => request.parameters);
  }

  async close(): Promise<void> {
    this.listener.closeAllConnections();
    await once(this.listener.close(), 'close');
  }
}

/** Draws KLIPY's images, and blocks every other request that would leave the machine. */
export async function drawKlipyMedia(context: BrowserContext): Promise<void> {
  await context.route(/^https?:\/\/(?!(127\.0\.0\.1|([\w-]+\.)?localhost)[:/])/, (route) => {
    const { hostname, pathname } = new URL(route.request().url());
    if (!/^static[12]?\.klipy\.com$/.test(hostname)) return route.abort();
    const colour = `hsl(${Number(pathname.split('/')[2]) * 47} 50% 50%)`;
    const body = `<svg xmlns="http://www.w3.org/2000/svg" width="480" height="360"><rect width="480" height="360" fill="${colour}"/></svg>`;
    return route.fulfill({ contentType: 'image/svg+xml', body });
  });
}
