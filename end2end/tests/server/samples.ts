// Repeatable test data.
import { createHash } from 'node:crypto';

/** Bytes that look random and depend only on the seed. */
export function seededBytes(seed: string, length: number): Buffer {
  return createHash('shake256', { outputLength: length }).update(seed).digest();
}

export function numberedLines(first: number, last: number): string[] {
  return Array.from({ length: last - first + 1 }, (_, index) => `line ${first + index}`);
}

/** Lines as a program in raw mode prints them. */
export function printed(lines: string[]): string {
  return `${lines.join('\r\n')}\r\n`;
}

/** For comparing megabytes without printing them on failure. */
export function digest(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}
