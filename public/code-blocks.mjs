// Gives an answer's code blocks their colours and their buttons. The page handles the presses.
import { element } from './file-views.mjs';

/** A block that streams is highlighted again with each chunk, so a longer one stays plain. */
const HIGHLIGHTED_CHARS = 16 * 1024;
const MOST_REMEMBERED = 200;

const highlighter = await import(new URL('highlight.js', import.meta.url).href).then((module) => module.default, () => undefined);
/** @type {Map<string, string>} */
const remembered = new Map();

/** @param {HTMLElement} code */
function highlight(code) {
  const { language } = code.dataset;
  const text = code.textContent ?? '';
  if (text.length > HIGHLIGHTED_CHARS || !highlighter?.getLanguage(language)) return;
  const key = `${language}\n${text}`;
  const html = remembered.get(key) ?? highlighter.highlight(text, { language }).value;
  remembered.delete(key);
  remembered.set(key, html);
  if (remembered.size > MOST_REMEMBERED) remembered.delete(remembered.keys().next().value ?? '');
  code.innerHTML = html;
}

/** The style sheet draws the label, so that it is never copied with the answer. @param {string} action @param {string} label */
function button(action, label) {
  const made = element('button', { type: 'button', className: 'icon-button' });
  made.setAttribute('aria-label', label);
  made.dataset.action = action;
  return made;
}

/** @param {DocumentFragment} answer */
export function decorate(answer) {
  for (const code of /** @type {NodeListOf<HTMLElement>} */ (answer.querySelectorAll('pre > code'))) {
    highlight(code);
    const pre = /** @type {HTMLElement} */ (code.parentElement);
    const block = element('div', { className: 'code-block' });
    pre.replaceWith(block);
    block.append(element('div', { className: 'code-tools' }, button('copy', 'Copy'), button('insert', 'Insert in terminal')), pre);
  }
}
