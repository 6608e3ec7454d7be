// Reading the tables of a page in docs/.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../soak/surface.ts';

export const readPage = (name: string) => readFileSync(join(ROOT, 'docs', name), 'utf8');

/** The rows of every table whose first columns have these headings. */
export function rowsUnder(page: string, ...headings: string[]): string[][] {
  const cellsOf = (line: string) => line.split(/(?<!\\)\|/).slice(1, -1).map((cell) => cell.trim().replaceAll('\\|', '|'));
  const tables = (page.match(/(^\|.*\n)+/gm) ?? []).map((table) => table.trimEnd().split('\n').map(cellsOf));
  return tables.filter(([top]) => headings.every((heading, column) => top[column] === heading)).flatMap((table) => table.slice(2));
}

/** What a cell has in backticks. Text in brackets only explains. */
export function codeIn(cell: string): string[] {
  return [...cell.replace(/\(.*?\)/g, '').matchAll(/`(.*?)`/g)].map(([, code]) => code);
}

/** For each name in the rows' first cells, something made from the second. */
export function byName<T>(rows: string[][], read: (cell: string) => T): Record<string, T> {
  return Object.fromEntries(rows.flatMap(([names, cell]) => codeIn(names).map((name) => [name, read(cell)])));
}
