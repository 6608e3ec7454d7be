// The time until the prompt on a first visit and on a later one, and the bytes that the first takes.
import type { Link } from '../support/link.ts';
import { withPages, type Pages } from './chromium.ts';
import type { Peer } from './contender.ts';
import { inTurn, median, medians, repeat, type Bench, type Measure } from './measure.ts';
import { behindLink, SAME_SHELL } from './ours.ts';
import { eachPeer, withPeers, type Peers } from './peers.ts';
import { PROMPT } from './shell.ts';
import { Traffic } from './traffic.ts';

/** One load can take twice as long as the next, so a median of a few would pass or miss by chance. */
const LOADS = 21;
/** No target depends on theirs. */
const PEER_LOADS = 3;
const FAR_LINK = { bytesPerSecond: 10e6 / 8, roundTripMs: 150 };
const ZELLIJ_NOTE = "Zellij's page draws with WebGL, which runs in software here";

function withEveryPage<T>(bench: Bench, use: (pages: Pages, peers: Peers) => Promise<T>): Promise<T> {
  return withPeers(bench, (peers) =>
    withPages(bench, async (pages) => {
      await pages.findViewport("tmux's", peers.tmux);
      await pages.findViewport("Zellij's", peers.zellij);
      return use(pages, peers);
    }),
  );
}

async function everyMedian(bench: Bench, peers: Peers, runs: number, run: (peer: Peer) => Promise<number>) {
  const ofPeer = async (peer: Peer) => median(await repeat(bench, PEER_LOADS, () => run(peer).finally(() => peer.reset())));
  return { ...medians(await inTurn(bench, runs, run)), ...(await eachPeer(peers, ofPeer)) };
}

export const pageLoad: Measure = (bench) =>
  withEveryPage(bench, async (pages, peers) => {
    const elapsed = await everyMedian(bench, peers, LOADS, (peer) => pages.blank(peer, (page, url) => page.load(url)));

    // These are loads of their own, because each must wait for the page to go idle.
    const weigh = (peer: Peer) =>
      pages.blank(peer, async (page, url) => {
        const traffic = new Traffic(page.page.context());
        await page.page.goto(url, { waitUntil: 'commit' });
        const shownAt = await page.shows(PROMPT);
        await traffic.idle();
        return { early: await traffic.kilobytes(shownAt), all: await traffic.kilobytes() };
      });
    const runs = await inTurn(bench, 3, weigh);
    const { tmux, zellij } = await eachPeer(peers, weigh);
    const bytes = (part: 'early' | 'all') => ({ ...medians(runs, (run) => run[part]), tmux: tmux[part], zellij: zellij[part] });

    const note = [ZELLIJ_NOTE, pages.oddGrids()].filter(Boolean).join('; ');
    return [
      { label: 'Cold page load to prompt', unit: 'ms', ...elapsed, target: { timesTtyd: 1.25 }, note },
      { label: 'Bytes requested until that prompt', unit: 'KB', ...bytes('early'), target: { atMost: 600 } },
      { label: 'Bytes transferred once the page is idle', unit: 'KB', ...bytes('all') },
    ];
  });

function comeBack(pages: Pages, peer: Peer, link: Link): Promise<number> {
  link.shape({});
  link.forwardTo(peer.port);
  return pages.blank(peer, async (first, address) => {
    const url = link.origin + new URL(address).pathname;
    const traffic = new Traffic(first.page.context());
    await first.load(url);
    await traffic.idle();
    const page = await first.leave();
    link.cut();
    link.shape(FAR_LINK);

    const askedAt = Date.now();
    await page.load(url);
    // Only an echo proves that the prompt was usable. It is one round trip later than that.
    const [, echoedAt] = await Promise.all([page.keyboard.press('x'), page.shows('x')]);
    return echoedAt - FAR_LINK.roundTripMs - askedAt;
  });
}

export const returningVisit: Measure = (near) =>
  behindLink(SAME_SHELL, (ours, link) => {
    const bench = { ...near, ours };
    return withEveryPage(bench, async (pages, peers) => {
      const elapsed = await everyMedian(bench, peers, 5, async (peer) => {
        const elapsed = await comeBack(pages, peer, link);
        if (peer === ours && (await ours.person.terminals()).length !== 1) throw new Error('The page did not return to its terminal');
        return elapsed;
      });
      const label = 'Returning visit to a usable prompt, at 10 Mbit/s with a 150 ms round trip';
      const note = "the relay limits each connection by itself, and adds no round trip for TCP's handshake";
      return [{ label, unit: 'ms', ...elapsed, target: { timesTtyd: 1 }, note }];
    });
  });
