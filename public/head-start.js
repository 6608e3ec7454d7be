// The server writes this into the page, ahead of all that must be fetched. It starts a first shell and opens
// the socket of the terminal that will be shown, while the code downloads. The page does without either if it must.
(() => {
  /** The server closes a socket that has not said hello in 10 seconds. */
  const UNCLAIMED_MS = 8000;
  const { terminalId, ticket, newcomerId } = /** @type {HTMLElement} */ (document.currentScript).dataset;
  /** @type {{ requestId?: string, terminalId?: string, socket?: WebSocket }} */
  const headStart = {};
  Object.assign(window, { headStart });

  /** @param {string} name @param {object} body */
  async function call(name, body) {
    const reply = await fetch(`/api/v1/${name}`, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(name);
    return reply.json();
  }

  /** @param {string} terminalId @param {string} ticket */
  function connect(terminalId, ticket) {
    const socket = new WebSocket(`${location.origin.replace('http', 'ws')}/api/v1/socket`, ['terminal.v1', `ticket.${ticket}`]);
    Object.assign(headStart, { terminalId, socket });
    setTimeout(() => headStart.socket?.close(), UNCLAIMED_MS);
  }

  /** The page asks for its first terminal under the same request id, and so gets this one. @param {string} userId */
  async function startFirstShell(userId) {
    // A browser that remembers tabs or windows has its own idea of what to open.
    if (Object.keys(localStorage).some((stored) => stored.endsWith(userId))) return;
    const request_id = (headStart.requestId = crypto.getRandomValues(new Uint32Array(4)).join('-'));
    // Growing is harmless, but shrinking under a prompt leaves marks.
    const { id } = await call('terminals/create', { scope: 'personal', cols: innerWidth < 900 ? 24 : 80, request_id });
    connect(id, (await call('terminals/ticket', { terminal_id: id })).ticket);
  }

  if (terminalId && ticket) connect(terminalId, ticket);
  else if (newcomerId) startFirstShell(newcomerId).catch(() => {});
})();
