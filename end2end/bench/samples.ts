// The files of coloured log lines that the shells print. Every run gets the same bytes.
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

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

export class Samples {
  readonly folder = mkdtempSync(join(tmpdir(), 'neural-terminal-bench-'));
  private readonly written = new Set<string>();

  /** The path of a file of whole lines, written on first use. */
  log(megabytes: number): string {
    const path = join(this.folder, `${megabytes}.log`);
    if (this.written.has(path)) return path;
    // A megabyte at a time: collecting the strings of a whole file would hold up the measures that follow.
    for (let bytes = 0, count = 0, megabyte = 1; megabyte <= megabytes; megabyte++) {
      let text = '';
      while (bytes + text.length < megabyte * 1e6) text += logLine(count++);
      appendFileSync(path, text);
      bytes += text.length;
    }
    this.written.add(path);
    return path;
  }

  /** The file that the throughput measures print. */
  flood(quick: boolean): { path: string; megabytes: number } {
    const megabytes = quick ? 5 : 50;
    return { path: this.log(megabytes), megabytes };
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
