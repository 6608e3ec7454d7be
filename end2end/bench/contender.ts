// What a measure needs from a server.
import type { BrowserContext } from '@playwright/test';
import type { Address, Shell } from './shell.ts';

/** Enough for the rows that tmux and Zellij are in, which use one shell at a time. */
export interface Peer {
  readonly port: number;
  /** A new shell at its prompt, reached through `port` if that is a relay's. */
  openShell(port?: number): Promise<Shell>;
  /** Lets a browser context in, and gives the address of a page that starts a new shell. */
  admit(context: BrowserContext): Promise<string>;
  /** Ends every shell, so that one run leaves no load for the next. */
  reset(): Promise<void>;
  stop(): Promise<void>;
}

export interface Contender extends Peer {
  /** The server's own processes, without its shells. */
  readonly pids: number[];
  newShellAddress(): Promise<Address>;
}
