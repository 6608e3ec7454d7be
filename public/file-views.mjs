// What the files panel shows for each kind of thing. Nothing of a file becomes markup here but what
// the server or the highlighter has escaped.

/**
 * @typedef {import('../end2end/support/wire.ts').FileInfo} FileInfo
 * @typedef {import('../end2end/support/wire.ts').FileView} FileView
 */

const IMAGE = /\.(avif|bmp|gif|ico|jpe?g|png|svg|webp)$/i;
const IMAGE_BYTES = 32 * 1024 * 1024;
/** More would freeze the page, and the terminal with it. */
const HIGHLIGHTED_CHARS = 128 * 1024;
const LONGEST_HIGHLIGHTED_LINE = /^.{5000}/m;
const MOST_LINES = 20_000;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties @param {(Node | string | false | undefined)[]} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flatMap((child) => child || []));
  return made;
}

/** @param {string} drawing Lucide's, from the page. */
export function icon(drawing) {
  const svg = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  Object.entries({ class: 'icon', viewBox: '0 0 24 24', 'aria-hidden': 'true' }).forEach(([name, value]) => svg.setAttribute(name, value));
  svg.innerHTML = drawing;
  return svg;
}

export const nameOf = (/** @type {string} */ path) => path.split('/').at(-1) || '/';
export const note = (/** @type {string} */ text) => element('p', { className: 'files-note', role: 'status' }, text);

/** @param {number} bytes */
export function sizeText(bytes) {
  const step = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  const number = bytes / 1024 ** step;
  return `${number.toFixed(step > 0 && number < 10 ? 1 : 0)} ${['B', 'KiB', 'MiB', 'GiB', 'TiB'][step]}`;
}

/** @param {FileView} view @param {Record<string, string>} icons @param {(path: string) => void} open */
export function folderView({ file, entries, is_cut }, icons, open) {
  const row = (/** @type {FileInfo} */ { path, kind, size }) =>
    element(
      'button',
      { type: 'button', className: 'list-item', onclick: () => open(`${file.path}/${path}`) },
      icon(kind === 'folder' ? icons.folder : icons.file),
      element('span', { className: 'list-text' }, element('span', {}, path)),
      kind === 'file' && element('small', {}, sizeText(size)),
    );
  const remark = is_cut ? `Only ${entries.length} of its entries are shown.` : entries.length === 0 && 'This folder is empty.';
  return [...(remark ? [note(remark)] : []), element('div', { className: 'files-list' }, ...entries.map(row))];
}

/**
 * Once it has loaded, so that a new form replaces the old without a flash. Nothing if it is no image.
 * @param {FileView} view @param {string} url
 */
export async function imageView({ file, text }, url) {
  if (!IMAGE.test(file.path) || file.size > IMAGE_BYTES) return undefined;
  const image = element('img', { className: 'files-image', alt: nameOf(file.path), src: `${url}&version=${file.modified_ms}-${file.size}` });
  const hasLoaded = await image.decode().then(() => true, () => false);
  if (!hasLoaded && text === null) throw new Error('The image did not arrive, or is damaged.');
  return hasLoaded ? [image] : undefined;
}

/** @param {FileView} view */
const cutNote = ({ file }) => note(`Only the first part of this file is shown. Download it for all ${sizeText(file.size)}.`);

/** @param {FileView} view */
export function markdownView(view) {
  return [...(view.is_cut ? [cutNote(view)] : []), element('div', { className: 'markdown', innerHTML: view.html ?? '' })];
}

/** @param {FileView} view @param {number} [line] */
export function textView(view, line) {
  const all = (view.text ?? '').replaceAll('\r\n', '\n').replace(/\n$/, '').split('\n');
  const lines = all.slice(0, MOST_LINES);
  const isCut = view.is_cut || all.length > lines.length;
  const code = element('code', {}, lines.join('\n'));
  const numbers = element('pre', { className: 'files-numbers', ariaHidden: 'true' }, lines.map((_, index) => index + 1).join('\n'));
  const sought = line !== undefined && line <= lines.length && element('div', { className: 'files-line', title: `Line ${line}` });
  if (sought) sought.style.setProperty('--sought', String(line));
  highlight(code, nameOf(view.file.path));
  const missing = line !== undefined && !sought && note(isCut ? `Line ${line} is past that part.` : `This file has no line ${line}.`);
  return [...(isCut ? [cutNote(view)] : []), ...(missing ? [missing] : []), element('div', { className: 'files-text' }, sought, numbers, element('pre', {}, code))];
}

/** The text is readable meanwhile, and stays so if the highlighter never comes. @param {HTMLElement} code @param {string} name */
async function highlight(code, name) {
  const text = code.textContent ?? '';
  if (text.length > HIGHLIGHTED_CHARS || LONGEST_HIGHLIGHTED_LINE.test(text)) return;
  const highlighter = await import(new URL('highlight.js', import.meta.url).href).then((module) => module.default, () => undefined);
  const language = name.split('.').at(-1);
  if (highlighter?.getLanguage(language)) code.innerHTML = highlighter.highlight(text, { language }).value;
}
