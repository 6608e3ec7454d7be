// The two peers that keep a shell running, as we do. Only the measures that report them start them.
import type { Peer } from './contender.ts';
import type { Bench } from './measure.ts';
import { TtydWithTmux } from './tmux.ts';
import { Zellij } from './zellij.ts';

export interface Peers<T = Peer> {
  tmux: T;
  zellij: T;
}

export async function withPeers<T>({ samples }: Bench, use: (peers: Peers) => Promise<T>): Promise<T> {
  const tmux = await TtydWithTmux.start(samples.folder);
  let zellij: Zellij | undefined;
  try {
    zellij = await Zellij.start(samples.folder);
    return await use({ tmux, zellij });
  } finally {
    await Promise.all([tmux.stop(), zellij?.stop()]);
  }
}

/** One after the other, so that neither is measured under the other's load. */
export async function eachPeer<T>(peers: Peers, run: (peer: Peer) => Promise<T>): Promise<Peers<T>> {
  const alone = (peer: Peer) => run(peer).finally(() => peer.reset());
  return { tmux: await alone(peers.tmux), zellij: await alone(peers.zellij) };
}
