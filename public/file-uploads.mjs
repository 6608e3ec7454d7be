// Uploads to the folder that the files panel shows, one at a time.
import { UNREACHABLE } from './calls.mjs';
import { element, nameOf } from './file-views.mjs';

const UPLOAD_BYTES = 100 * 1024 * 1024;
const MOST_WAITING = 100;

export class Uploads {
  element = element('div', { className: 'files-uploads' });
  #turn = Promise.resolve();

  /** @param {(text: string) => void} tell */
  constructor(tell) {
    this.tell = tell;
    addEventListener('beforeunload', (event) => this.element.querySelector('progress') && event.preventDefault());
  }

  /** @param {string} terminal_id @param {string} folder @param {File[]} files */
  add(terminal_id, folder, files) {
    if (this.element.children.length + files.length > MOST_WAITING) {
      return this.tell(`At most ${MOST_WAITING} files can wait at once, so none of these was uploaded.`);
    }
    for (const file of files) this.#queue(file, `/api/v1/upload?${new URLSearchParams({ terminal_id, folder, name: file.name })}`);
  }

  /** @param {File} file @param {string} url */
  #queue(file, url) {
    // Only this reports an upload's progress.
    const request = new XMLHttpRequest();
    const label = element('span', {}, file.name);
    const progress = element('progress', { value: 0, ariaLabel: `Uploading ${file.name}` });
    const cancel = element('button', { type: 'button', className: 'button', onclick: () => (row.remove(), request.abort()) }, 'Cancel');
    const row = element('div', { role: 'status' }, label, progress, cancel);
    const fail = (/** @type {string} */ cause) => {
      label.textContent = `${file.name} was not uploaded. ${cause}`;
      label.className = 'is-problem';
      cancel.textContent = 'Dismiss';
      progress.remove();
      if (!row.isConnected) this.tell(label.textContent);
    };
    this.element.append(row);
    if (file.size > UPLOAD_BYTES) return fail('A file can have at most 100 MiB.');

    this.#turn = this.#turn.then(async () => {
      if (!row.parentNode) return;
      request.open('POST', url);
      request.responseType = 'json';
      request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / Math.max(1, total));
      await new Promise((resolve) => ((request.onloadend = resolve), request.send(file)));
      if (!row.parentNode) return;
      if (request.status !== 200) return fail(request.response?.message ?? UNREACHABLE);
      // Otherwise the folder's list says it.
      if (!row.isConnected || nameOf(request.response.path) !== file.name) this.tell(`Uploaded ${request.response.path}`);
      row.remove();
    });
  }
}
