// What a measure needs from either server.
import type { BrowserContext } from '@playwright/test';
import type { Address, Shell } from './shell.ts';

export interface Contender {
  /** The server's own processes, without its shells. */
  readonly pids: number[];
  readonly port: number;
  newShellAddress(): Promise<Address>;
  /** A new shell at its prompt, reached through `port` if that is a relay's. */
  openShell(port?: number): Promise<Shell>;
  /** Lets a browser context in, and gives the address of a page that starts a new shell. */
  admit(context: BrowserContext): Promise<string>;
  /** Ends every shell, so that one run leaves no load for the next. */
  reset(): Promise<void>;
  stop(): Promise<void>;
}
