// The panel beside the terminal: a folder or a file of one terminal's machine. It loads on first use.
import { ask, call, findFiles } from './calls.mjs';
import { Uploads } from './file-uploads.mjs';
import { element, folderView, icon, imageView, markdownView, nameOf, note, sizeText, textView } from './file-views.mjs';

/**
 * @typedef {import('../end2end/support/wire.ts').FileView} FileView
 * @typedef {{ terminal_id: string, machine?: string, path: string, line?: number, isSource?: boolean }} Place
 * @typedef {{ icons: Record<string, string>, tell(text: string): void, close(): void }} Page
 */

const LOOK_INTERVAL_MS = 1000;

const styles = element('link', { rel: 'stylesheet', href: new URL('files.css', import.meta.url).href });
await new Promise((resolve) => document.head.append(Object.assign(styles, { onload: resolve, onerror: resolve })));

class Panel {
  #header = element('header', {});
  #body = element('div', { className: 'files-body', tabIndex: 0, role: 'region', ariaLabel: 'Contents' });
  /** @type {Place} */
  #place = { terminal_id: '', path: '' };
  /** @type {FileView | undefined} */
  #view;
  /** Counts what was asked for, so that a late answer is dropped. */
  #loads = 0;

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.uploads = new Uploads(page.tell);
    this.root = element('div', { className: 'files' }, this.#header, this.uploads.element, this.#body);
    this.root.ondragover = (event) => this.#view?.file.kind === 'folder' && event.preventDefault();
    this.root.ondrop = (event) => (event.preventDefault(), this.#upload(event.dataTransfer?.files));
    this.#follow();
  }

  focus() {
    this.#body.focus();
  }

  /** @param {Place} place */
  go(place) {
    // What was pressed is about to be replaced.
    if (this.root.contains(document.activeElement)) this.focus();
    [this.#place, this.#view] = [place, undefined];
    this.#draw([note('Opening…')]);
    return this.#load(true);
  }

  /** @param {boolean} isFirst */
  async #load(isFirst) {
    const own = ++this.#loads;
    const { terminal_id, path } = this.#place;
    try {
      /** @type {FileView} */
      const view = await call('files/view', { terminal_id, path });
      // Even if it cannot be drawn, it can be downloaded.
      if (isFirst && own === this.#loads) [this.#view, this.#place.path] = [view, view.file.path];
      const contents = await this.#contents(view);
      if (own !== this.#loads) return;
      [this.#view, this.#place.path] = [view, view.file.path];
      this.#draw(contents);
      if (isFirst) this.#body.scrollTo(0, Math.max(0, (this.#body.querySelector('div.files-line')?.getBoundingClientRect().top ?? 0) - this.#middle()));
    } catch (error) {
      if (own !== this.#loads || !isFirst) return;
      const again = element('button', { type: 'button', className: 'button', onclick: () => this.go(this.#place) }, 'Try again');
      this.#draw([element('div', { className: 'files-plain' }, element('p', { role: 'alert' }, /** @type {Error} */ (error).message), again)]);
    }
  }

  #middle() {
    const { top, height } = this.#body.getBoundingClientRect();
    return top + height / 2;
  }

  /** @param {FileView} view @returns {Promise<Node[]>} */
  async #contents(view) {
    const { line, isSource } = this.#place;
    if (view.file.kind === 'folder') return folderView(view, this.page.icons, (path) => this.#visit(path));
    const drawn = !(isSource ?? line) && (view.html === null ? await imageView(view,  this.#url(view.file.path)) : markdownView(view));
    if (drawn) return drawn;
    if (view.text !== null) return textView(view, line);
    const download = element('button', { type: 'button', className: 'button primary', onclick: () => this.#download() }, 'Download');
    return [element('div', { className: 'files-plain' }, element('p', {}, `${sizeText(view.file.size)}, of a kind that cannot be shown here.`), download)];
  }

  /** @param {Node[]} contents */
  #draw(contents) {
    const { path, machine, line, isSource } = this.#place;
    const tool = (/** @type {string} */ label, /** @type {string} */ name, /** @type {() => void} */ onclick) =>
      element('button', { type: 'button', className: 'icon-button', title: label, ariaLabel: label, onclick }, icon(this.page.icons[name]));
    const isFolder = this.#view?.file.kind === 'folder';
    const showsSource = Boolean(isSource ?? line);
    const above = path.slice(0, path.lastIndexOf('/')) || '/';
    const picker = element('input', { type: 'file', multiple: true, hidden: true, onchange: () => (this.#upload(picker.files), (picker.value = '')) });
    const where = path.startsWith('/') ? `${machine ? `${machine}: ` : ''}${above}` : '';
    const title = element('h2', { className: 'list-text', title: path }, element('span', {}, path === '.' ? 'Files' : nameOf(path)), element('small', {}, where));
    const toggle = element('button', { type: 'button', className: 'button', onclick: () => this.go({ ...this.#place, isSource: !showsSource }) }, showsSource ? 'Preview' : 'Source');
    const hadFocus = this.root.contains(document.activeElement);
    const header = this.#header;
    header.replaceChildren(title);
    if (path.startsWith('/') && path !== '/') header.prepend(tool('Folder above', 'up', () => this.#visit(above)));
    if (this.#view?.html) header.append(toggle);
    if (isFolder) header.append(picker, tool('Upload here', 'upload', () => picker.click()));
    if (this.#view) header.append(tool(isFolder ? 'Download as an archive' : 'Download file', 'download', () => this.#download()));
    header.append(tool('Close files', 'close', this.page.close));
    this.#body.replaceChildren(...contents);
    if (hadFocus && !this.root.contains(document.activeElement)) this.focus();
  }

  /** @param {string} path */
  #visit(path) {
    this.go({ terminal_id: this.#place.terminal_id, machine: this.#place.machine, path: path.replace(/^\/\//, '/') });
  }

  /** @param {string} path */
  #url(path) {
    return `/api/v1/download?${new URLSearchParams({ terminal_id: this.#place.terminal_id, path })}`;
  }

  /** The browser shows its progress, streams it to disk and can cancel it, but would not say why it was refused. */
  async #download() {
    if (this.root.ariaBusy) return;
    const href = this.#url(this.#place.path);
    this.root.ariaBusy = 'true';
    try {
      await ask(href, { method: 'HEAD' }).catch(() => ask(href).then((response) => response.body?.cancel()));
      element('a', { href, download: '' }).click();
    } catch (error) {
      this.page.tell(`Nothing was downloaded. ${/** @type {Error} */ (error).message}`);
    }
    this.root.ariaBusy = null;
  }

  /** @param {FileList | null} [files] */
  #upload(files) {
    if (files && this.#view?.file.kind === 'folder') this.uploads.add(this.#place.terminal_id, this.#view.file.path, [...files]);
  }

  /** Shows a change, unless that would take away a selection, or only a file's first part is here. */
  async #follow() {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, LOOK_INTERVAL_MS));
      const view = this.#view;
      const selection = getSelection();
      const isSelected = !selection?.isCollapsed && this.root.contains(selection?.anchorNode ?? null);
      if (!view || !this.root.checkVisibility() || document.hidden || isSelected || (view.is_cut && !this.#body.querySelector('img'))) continue;
      const [file] = await findFiles(this.#place.terminal_id, [view.file.path]).catch(() => [view.file]);
      if (view !== this.#view) continue;
      if (!file && view.file.modified_ms >= 0) this.#body.prepend(note('This has since been moved or deleted.'));
      if (!file) view.file.modified_ms = -1;
      else if (file.modified_ms !== view.file.modified_ms || file.size !== view.file.size) await this.#load(false);
    }
  }
}

/** @type {Panel | undefined} It outlasts its place in the page, so that uploads do. */
let panel;

/** @param {HTMLElement} holder @param {Page} page @param {Place & { takes_focus: boolean }} place */
export function show(holder, page, place) {
  panel ??= new Panel(page);
  if (panel.root.parentNode !== holder) holder.replaceChildren(panel.root);
  panel.go({ ...place, line: place.line ?? undefined });
  if (place.takes_focus) panel.focus();
}
