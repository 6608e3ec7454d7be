// People in a voice room, each in a browser with a fake microphone. WebRTC is watched, never replaced.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { BrowserContextOptions, Locator } from '@playwright/test';
import { expect, test as base } from './browser-fixtures.ts';
import { chromiumLaunchOptions } from './chromium.ts';
import { Coturn } from './coturn.ts';
import { Desktop } from './desktop.ts';

/** Sound is judged over this long. */
const LISTENING_MS = 400;
/** Mean power, from 0 to 1. Sound between the two is neither heard nor silent. */
const [SILENT, HEARD] = [1e-6, 1e-4];
const SMALL_WINDOW = { viewport: { width: 900, height: 600 } };

declare global {
  /** What the page has asked of WebRTC. */
  const recorded: { connections: RTCPeerConnection[]; microphoneRequests: number; tracks: MediaStreamTrack[] };
}

/** Runs in the page, before its own scripts. */
function record(iceTransportPolicy: RTCIceTransportPolicy): void {
  Object.assign(window, { recorded: { connections: [], microphoneRequests: 0, tracks: [] } });
  window.RTCPeerConnection = class extends RTCPeerConnection {
    constructor(configuration?: RTCConfiguration) {
      super({ ...configuration, iceTransportPolicy });
      recorded.connections.push(this);
    }
  };
  if (!isSecureContext) return;
  const request = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (constraints) => {
    recorded.microphoneRequests++;
    const stream = await request(constraints);
    recorded.tracks.push(...stream.getTracks());
    return stream;
  };
}

/** Runs in the page. The power of what each open connection plays, or null while it has no path. */
async function measurePower(spanMs: number): Promise<(number | null)[]> {
  const energy = async (connection: RTCPeerConnection): Promise<number> =>
    [...(await connection.getStats()).values()].find(({ type }) => type === 'inbound-rtp')?.totalAudioEnergy ?? 0;
  const open = recorded.connections.filter(({ signalingState }) => signalingState !== 'closed');
  return Promise.all(open.map(async (connection) => {
    if (connection.connectionState !== 'connected') return null;
    const before = await energy(connection);
    await new Promise((resolve) => setTimeout(resolve, spanMs));
    return (((await energy(connection)) - before) * 1000) / spanMs;
  }));
}

/** A second of siren as a WAV file. Chromium's own beep has long gaps, and a steady tone is removed as noise. */
function siren(rate = 48_000): Buffer {
  const samples = Int16Array.from({ length: rate }, (_, index) => {
    const turn = (2 * Math.PI * index) / rate;
    return 12_000 * Math.sin(700 * turn + 100 * Math.sin(4 * turn));
  });
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const [monoPcm, sixteenBits] = [0x1_0001, 0x10_0002];
  return Buffer.concat([
    Buffer.from('RIFF'), words(36 + samples.byteLength),
    Buffer.from('WAVEfmt '), words(16, monoPcm, rate, 2 * rate, sixteenBits),
    Buffer.from('data'), words(samples.byteLength), Buffer.from(samples.buffer),
  ]);
}

export class Caller extends Desktop {
  get talkButton(): Locator {
    return this.button('Hold to talk');
  }

  get roster(): Locator {
    return this.page.getByRole('list', { name: 'In voice' }).getByRole('listitem');
  }

  /** The mark beside someone's name in the roster. */
  mark(name: string, state: 'muted' | 'speaking' | 'microphone on'): Locator {
    return this.roster.filter({ hasText: name }).getByRole('img', { name: state });
  }

  async join(): Promise<void> {
    await this.button('Join voice').click();
  }

  async choose(mode: 'Muted' | 'Open mic' | 'Push to talk'): Promise<void> {
    await this.button('Voice settings').click();
    await this.page.getByRole('menuitemradio', { name: mode }).click();
  }

  /** Waits until exactly so many connections play sound, and so many are connected and play none. */
  async hears({ voices = 0, silences = 0 }): Promise<void> {
    const judge = (power: number | null) => (power === null ? 'no path' : power > HEARD ? 'voice' : power < SILENT ? 'silence' : 'faint');
    const listen = async () => (await this.page.evaluate(measurePower, LISTENING_MS)).map(judge).sort();
    await expect.poll(listen, { intervals: [50] }).toEqual([...Array(silences).fill('silence'), ...Array(voices).fill('voice')]);
  }

  /** The state of every connection that the page has made, oldest first. */
  connections(): Promise<string[]> {
    return this.page.evaluate(() => recorded.connections.map(({ connectionState }) => connectionState));
  }

  /** The state of every microphone track that the page was given, oldest first. */
  tracks(): Promise<string[]> {
    return this.page.evaluate(() => recorded.tracks.map((track) => (track.readyState === 'ended' ? 'stopped' : track.enabled ? 'on' : 'off')));
  }

  microphoneRequests(): Promise<number> {
    return this.page.evaluate(() => recorded.microphoneRequests);
  }

  /** This end of the path that each connection uses. */
  paths(): Promise<{ candidateType: string; address: string; relayProtocol?: string }[]> {
    return this.page.evaluate(() => Promise.all(recorded.connections.map(async (connection) => {
      const stats = await connection.getStats();
      const transport = [...stats.values()].find(({ type }) => type === 'transport');
      return stats.get(stats.get(transport.selectedCandidatePairId).localCandidateId);
    })));
  }

  async hasWorkingShell(): Promise<void> {
    await this.pane.input.focus();
    await this.run('echo works-$((6 * 7))');
    await this.pane.shows('works-42');
  }
}

interface CallerOptions extends BrowserContextOptions {
  /** Leaves the browser no direct path, as a strict firewall does. */
  relayOnly?: boolean;
  /** Another terminal than `room`. */
  terminalId?: string;
}

interface Fixtures {
  /** Not started yet. */
  coturn: Coturn;
  /** The id of a Team Terminal. */
  room: string;
  /** Opens the terminal as the person of that name, who has not joined voice yet. */
  caller: (name: string, options?: CallerOptions) => Promise<Caller>;
}

export const test = base.extend<Fixtures, { mediaFlags: string[]; hasMicrophone: boolean; isAllowedAtOnce: boolean }>({
  serverOptions: {},
  /** Set with `test.use` at the top of a file. Chromium obeys the last of two equal flags. */
  mediaFlags: [[], { option: true, scope: 'worker' }],
  hasMicrophone: [true, { option: true, scope: 'worker' }],
  isAllowedAtOnce: [true, { option: true, scope: 'worker' }],
  launchOptions: [async ({ mediaFlags, hasMicrophone, isAllowedAtOnce }, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'neural-terminal-sound-'));
    writeFileSync(join(folder, 'siren.wav'), siren());
    const { args = [], ...options } = chromiumLaunchOptions();
    const media = [
      hasMicrophone ? '--use-fake-device-for-media-stream' : '--disable-audio-input',
      `--use-file-for-fake-audio-capture=${join(folder, 'siren.wav')}`,
      // With the permission, Chromium also announces no mDNS names on the network.
      isAllowedAtOnce ? '--use-fake-ui-for-media-stream' : '--disable-features=WebRtcHideLocalIpsWithMdns',
      '--autoplay-policy=no-user-gesture-required',
      '--allow-loopback-in-peer-connection',
    ];
    await use({ ...options, args: [...args, ...media, ...mediaFlags] });
    rmSync(folder, { recursive: true });
  }, { scope: 'worker' }],
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  coturn: async ({}, use) => {
    const coturn = await Coturn.prepare();
    await use(coturn);
    await coturn.stop();
  },
  room: async ({ alice }, use) => use((await alice.createTerminal({ scope: 'team' })).id),
  caller: async ({ browserOf, server, room }, use) => {
    // Pages load in turn. Three debug builds at once, beside another test, outlast the wait for a prompt.
    let loading = Promise.resolve();
    await use(async (name, { relayOnly, terminalId = room, ...options } = {}) => {
      const caller = new Caller((await browserOf(server.person(name), { ...SMALL_WINDOW, ...options })).page);
      await caller.page.addInitScript(record, relayOnly ? 'relay' : ('all' as RTCIceTransportPolicy));
      loading = loading.then(() => caller.open(`${server.origin}/t/${terminalId}`));
      await loading;
      return caller;
    });
  },
});

/** Everyone joins, and opens the microphone. Resolves once each hears all the others. */
export async function talk(...callers: Caller[]): Promise<void> {
  await Promise.all(callers.map(async (caller) => {
    await caller.join();
    await caller.choose('Open mic');
  }));
  await Promise.all(callers.map((caller) => caller.hears({ voices: callers.length - 1 })));
}

export { expect };
