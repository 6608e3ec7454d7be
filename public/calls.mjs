// Calling the server, from the modules that load on use.

const PATIENCE_MS = 30_000;
export const UNREACHABLE = 'The server cannot be reached.';

/**
 * Throws an error whose message is for the person.
 * @param {string} url @param {RequestInit} [options]
 */
export async function ask(url, options) {
  const response = await fetch(url, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => undefined);
  if (response?.ok) return response;
  throw new Error((await response?.json().catch(() => undefined))?.message ?? UNREACHABLE);
}

/** @param {string} name @param {object} body */
export async function call(name, body) {
  const response = await ask(`/api/v1/${name}`, { method: 'POST', headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) });
  return response.json().catch(() => Promise.reject(new Error(UNREACHABLE)));
}

/**
 * @param {string} terminal_id @param {string[]} paths @param {string[]} [folders]
 * @returns {Promise<(import('../end2end/support/wire.ts').FileInfo | null)[]>}
 */
export const findFiles = async (terminal_id, paths, folders) => (await call('files/find', { terminal_id, paths, folders })).files;
