// The files that the shells print. Every run gets the same bytes.
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GRID } from './shell.ts';

const LEVELS = ['32mINFO ', '32mINFO ', '34mDEBUG', '32mINFO ', '33mWARN ', '34mDEBUG', '1;31mERROR'];
const SOURCES = ['http', 'store', 'queue', 'cache', 'auth'];

/** About 100 bytes, and narrower than the grid. */
function logLine(number: number): string {
  const time = new Date(number * 7).toISOString().slice(11, 23);
  const id = (Math.imul(number, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0');
  const level = `\x1b[${LEVELS[number % LEVELS.length]}\x1b[0m`;
  const source = `\x1b[36m${SOURCES[number % SOURCES.length]}\x1b[0m`;
  return `\x1b[2m${time}\x1b[0m ${level} ${source} request ${id} for /items/${number} answered in ${number % 997} ms\n`;
}

/** Looks random, and is the same in every run. */
export function scramble(number: number): number {
  const mixed = Math.imul(number ^ (number >>> 15), 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 13), 0x85ebca6b) >>> 8;
}

/** The first code point and the count of ideographs, hiragana, katakana and Hangul. */
const SCRIPTS = [[0x4e00, 3000], [0x4e00, 3000], [0x3041, 83], [0x30a1, 86], [0xac00, 2000]];

/** 20 to 55 wide characters, so narrower than the grid. */
function cjkLine(number: number): string {
  const characters = Array.from({ length: 19 + (scramble(number) % 36) }, (_, index) => {
    if (index % 12 === 11) return '、';
    const [first, count] = SCRIPTS[scramble(number * 16 + (index >> 2)) % SCRIPTS.length];
    return String.fromCodePoint(first + (scramble(number * 64 + index) % count));
  });
  return `${number} ${characters.join('')}。\n`;
}

const SENTENCE = 'the quick brown fox jumps over a lazy dog, ';

/** A colour for each character, as in a gradient, and a background for each line. */
function truecolourLine(number: number): string {
  const cells = Array.from({ length: 100 }, (_, column) => {
    const step = number + column;
    return `\x1b[38;2;${(step * 3) % 256};${(step * 5 + 85) % 256};${(number * 7 + column) % 256}m${SENTENCE[step % SENTENCE.length]}`;
  });
  return `\x1b[48;2;${number % 32};${number % 24};${number % 48}m${cells.join('')}\x1b[0m\n`;
}

/** One frame of a process monitor: every row is addressed and painted again, and nothing scrolls. */
function redraw(number: number): string {
  const rows = Array.from({ length: GRID.rows - 2 }, (_, row) => {
    const seed = scramble(number * GRID.rows + row);
    const load = seed % 51;
    const bar = `\x1b[38;5;${load > 40 ? 196 : 70}m${'|'.repeat(load).padEnd(50)}\x1b[0m`;
    const name = `\x1b[1m${SOURCES[seed % SOURCES.length].padEnd(6)}\x1b[0m`;
    return `\x1b[${row + 2};1H${String(seed).padStart(8)} ${name} │${bar}│ \x1b[36m${String(load * 2).padStart(3)}%\x1b[0m /usr/bin/worker --shard ${seed % 997}\x1b[K`;
  });
  return `\x1b[?25l\x1b[H\x1b[7m${` frame ${number}`.padEnd(GRID.cols)}\x1b[0m${rows.join('')}\x1b[${GRID.rows};1H\x1b[K\x1b[?25h`;
}

const PIECES = { log: logLine, cjk: cjkLine, truecolour: truecolourLine, redraws: redraw };
export type Kind = keyof typeof PIECES;

export class Samples {
  readonly folder = mkdtempSync(join(tmpdir(), 'neural-terminal-bench-'));
  private readonly written = new Set<string>();

  /** The path of a file of whole lines or frames, written on first use. */
  file(kind: Kind, megabytes: number): string {
    const path = join(this.folder, `${megabytes}.${kind}`);
    if (this.written.has(path)) return path;
    // A megabyte at a time: collecting the strings of a whole file would hold up the measures that follow.
    for (let bytes = 0, count = 0, megabyte = 1; megabyte <= megabytes; megabyte++) {
      let text = '';
      while (bytes < megabyte * 1e6) {
        const piece = PIECES[kind](count++);
        text += piece;
        bytes += Buffer.byteLength(piece);
      }
      appendFileSync(path, text);
    }
    this.written.add(path);
    return path;
  }

  log(megabytes: number): string {
    return this.file('log', megabytes);
  }

  /** The file that the throughput measures print. */
  flood(quick: boolean, kind: Kind = 'log'): { path: string; megabytes: number } {
    const megabytes = quick ? 5 : 50;
    return { path: this.file(kind, megabytes), megabytes };
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
