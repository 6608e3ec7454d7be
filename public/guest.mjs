// A guest's page: one socket, which it keeps open for as long as the link works.
import { openScreen } from './guest-screen.mjs';

/** @typedef {import('../end2end/support/wire.ts').ServerMessage} ServerMessage */

const FRAME_HEADER_BYTES = 9;
const PING_MS = 5000;
const LONGEST_WAIT_MS = 10_000;
const [ACCESS_REVOKED, TERMINAL_REMOVED, TOO_MANY_VIEWERS] = [4403, 4404, 4429];

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const command = /** @type {HTMLInputElement} */ (part('command'));
const page = location.origin + location.pathname.replace(/\/$/, '');

/** @type {WebSocket | undefined} Only while it is showing the terminal. */
let live;
let hasExited = false;

/** @param {string} text */
const say = (text) => (part('note').textContent = text);

/** @param {'Connected' | 'Reconnecting' | 'Disconnected'} state @param {string} label */
function show(state, label) {
  part('state').dataset.state = state;
  part('state').children[0].textContent = label;
}

part('suggest').addEventListener('submit', (event) => {
  event.preventDefault();
  say(live ? 'Sending…' : 'There is no connection. Your text is still in the box.');
  live?.send(JSON.stringify({ type: 'suggest', text: command.value }));
});
command.addEventListener('input', () => say(''));

const terminal = await openScreen({ viewport: part('screen'), host: part('host'), zoom: part('zoom') }, JSON.parse(part('guest').dataset.look ?? ''));

/** @param {ServerMessage} message */
function handle(message) {
  if (message.type === 'ready' || message.type === 'layout') {
    terminal.write('', () => terminal.resize(message.cols, message.rows));
  } else if (message.type === 'exit') {
    hasExited = true;
    show('Disconnected', 'Ended');
    part('suggest').hidden = true;
  } else if (message.type === 'suggested') {
    command.value = '';
    say('Your suggestion has been passed on.');
  } else if (message.type === 'error') {
    say(message.message);
  }
}

/** @returns {Promise<{ code: number, wasLive: boolean }>} Once the socket has closed or gone silent. */
function converse() {
  const socket = new WebSocket(`${page.replace('http', 'ws')}/socket`);
  socket.binaryType = 'arraybuffer';
  const send = (/** @type {object} */ message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
  let frames = 0;
  let unanswered = 0;
  return new Promise((resolve) => {
    const end = (/** @type {number} */ code) => {
      clearInterval(pings);
      socket.onmessage = socket.onclose = null;
      socket.close();
      resolve({ code, wasLive: live === socket });
      live = undefined;
    };
    const pings = setInterval(() => (++unanswered > 3 ? end(0) : send({ type: 'ping' })), PING_MS);
    socket.onclose = ({ code }) => end(code);
    socket.onmessage = ({ data }) => {
      unanswered = 0;
      if (live !== socket) {
        live = socket;
        show('Connected', 'Live');
        say('');
      }
      if (typeof data === 'string') handle(JSON.parse(data));
      else terminal.write(new Uint8Array(data, FRAME_HEADER_BYTES), () => send({ type: 'ack', frames: ++frames }));
    };
  });
}

/** A browser does not say why a socket was refused, but the page's own address does. */
async function hasEnded() {
  const response = await fetch(page, { method: 'HEAD', signal: AbortSignal.timeout(PING_MS) }).catch(() => undefined);
  return response?.status === 404;
}

for (let wait = 250; ; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
  const { code, wasLive } = await converse();
  if (!hasExited) show('Reconnecting', 'Reconnecting');
  if (code === ACCESS_REVOKED || code === TERMINAL_REMOVED || (await hasEnded())) {
    show('Disconnected', 'Ended');
    say(code === TERMINAL_REMOVED ? 'The terminal was closed.' : 'This link has ended. Ask for a new one.');
    part('host').remove();
    part('guest').dataset.ended = '';
    break;
  }
  if (code === TOO_MANY_VIEWERS) say('This terminal has as many guests as it takes. Waiting for a place…');
  if (wasLive) wait = 250;
  await new Promise((resolve) => setTimeout(resolve, wait));
}
