// What the specs of reaching the server share.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { request, type RequestOptions } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TLSSocket } from 'node:tls';
import jsQR from 'jsqr';
import { test as base, expect } from '../../support/browser-fixtures.ts';
import { readReply } from '../../support/http.ts';
import { type Environment, Program } from '../../support/program.ts';

export const test = base.extend<{ folder: string }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  folder: async ({}, use) => {
    const folder = mkdtempSync(join(tmpdir(), 'neural-terminal-reach-'));
    await use(folder);
    rmSync(folder, { recursive: true });
  },
});

/** Writes NAME.pem and NAME.key: for these names if an authority is given, or else as an authority. */
export function certify(folder: string, name: string, authority?: string, names = 'DNS:localhost,IP:127.0.0.1'): Buffer {
  const signed = authority ? ` -CA ${authority}.pem -CAkey ${authority}.key -addext subjectAltName=${names} -addext basicConstraints=CA:FALSE` : '';
  const line = `req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /O=${name} -keyout ${name}.key -out ${name}.pem${signed}`;
  execFileSync('openssl', line.split(' '), { cwd: folder, stdio: 'ignore' });
  return readFileSync(join(folder, `${name}.pem`));
}

/** A request over TLS, with the serial number of the certificate that it met. */
export function secureRequest(url: string, options: RequestOptions, body?: string) {
  return new Promise<Awaited<ReturnType<typeof readReply>> & { serial: string }>((resolve, reject) => {
    request(url, { agent: false, family: 4, ...options })
      .on('response', async (response) => {
        const serial = (response.socket as TLSSocket).getPeerCertificate().serialNumber;
        resolve({ ...(await readReply(response)), serial });
      })
      .on('error', reject)
      .end(body);
  });
}

/** Reads a QR code in a program's output, by default the last, as a camera would. */
export function scan(output: string, position = -1): string | undefined {
  const rows = output.match(/(^[█▀▄ ]{20,}\n)+/gm).at(position).trimEnd().split('\n');
  const [scale, width] = [4, rows[0].length];
  const isLight = (x: number, y: number) => (y % 2 ? '█▄' : '█▀').includes(rows[y >> 1][x]);
  const pixels = Uint8ClampedArray.from({ length: width * rows.length * 2 * scale * scale * 4 }, (_, index) => {
    const pixel = index >> 2;
    return isLight(Math.floor((pixel % (width * scale)) / scale), Math.floor(pixel / (width * scale) / scale)) ? 255 : 0;
  });
  return jsQR(pixels, width * scale, rows.length * 2 * scale, { inversionAttempts: 'dontInvert' })?.data;
}

/** Both starting and `doctor` must fail, and name the remedy. */
export async function expectRemedy(folder: string, args: string[], remedy: RegExp, env: Environment = {}): Promise<void> {
  for (const command of [[], ['doctor']]) {
    const program = new Program([...command, ...args], { HOME: folder, NEURAL_LABS_LISTEN: '127.0.0.1:0', NEURAL_LABS_SHELL: '/bin/sh', ...env }, folder);
    expect({ ...(await program.finished()), said: program.stdout + program.stderr }, args.join(' ')).toMatchObject({ code: 1, said: expect.stringMatching(remedy) });
    expect(program.stdout).not.toContain('Listening');
  }
}

export { expect };
