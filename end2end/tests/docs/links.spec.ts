// Every link within the manual must lead to a file that exists, and to a heading in it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { findAll, ROOT } from '../../soak/surface.ts';

const pages = ['README.md', ...readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)];

const prose = (path: string) => readFileSync(join(ROOT, path), 'utf8').replace(/^ *```[^]*?^ *```/gm, '');

/** The anchors that GitHub gives a page's headings. */
const anchors = (path: string) => findAll(prose(path), /^#+ (.*)/gm).map(([heading]) => heading.toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-'));

function leadsSomewhere(page: string, link: string): boolean {
  const [file, anchor] = link.split('#');
  const path = file ? join(dirname(page), file) : page;
  return existsSync(join(ROOT, path)) && (!anchor || anchors(path).includes(anchor));
}

for (const page of pages) {
  test(`the links and pictures in ${page}`, () => {
    const links = findAll(prose(page).replace(/`.*?`/g, ''), /(?:\]\(|<img src=")([^)"]+)/g).flat();
    expect(links.filter((link) => !/^https?:/.test(link) && !leadsSomewhere(page, link))).toEqual([]);
  });
}

test('the README leads to every page', () => {
  expect(pages.slice(1).filter((page) => !prose('README.md').includes(`](${page})`))).toEqual([]);
});
