import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from '../../support/browser-fixtures.ts';
import { Desktop } from '../../support/desktop.ts';
import { BINARY } from '../../support/program.ts';
import { Server } from '../../support/server.ts';

const PACKAGE = fileURLToPath(new URL('../../../scripts/package', import.meta.url));
const run = promisify(execFile);

let scratch: string;
let unpacked: Server | undefined;
test.beforeEach(() => (scratch = mkdtempSync(join(tmpdir(), 'neural-package-'))));
test.afterEach(async () => {
  await unpacked?.stop();
  rmSync(scratch, { recursive: true });
});

test('the archive matches its checksum, and its binary serves a terminal with nothing beside it', async ({ page }) => {
  test.slow();
  const made = await run(PACKAGE, { env: { ...process.env, NEURAL_TERMINAL_BIN: BINARY, CARGO_TARGET_DIR: scratch } });
  const archive = made.stdout.trim();
  expect(archive).toMatch(/\/dist\/neural-terminal-\d+\.\d+\.\d+-linux-\w+\.tar\.gz$/);
  await run('sha256sum', ['--check', `${archive}.sha256`], { cwd: dirname(archive) });
  await run('tar', ['--extract', '--file', archive], { cwd: scratch });

  const contents = join(scratch, basename(archive, '.tar.gz'));
  const read = (path: string) => readFileSync(join(contents, path), 'utf8');
  expect(readdirSync(contents).sort()).toEqual(['LICENSE', 'README.md', 'deploy', 'docs', 'licences', 'neural-terminal']);
  expect(read('licences/xterm.txt')).toContain('xterm.js authors');
  expect(read('licences/jetbrains-mono.txt')).toContain('Open Font License');
  expect(read('licences/crates.txt')).toContain('Tokio Contributors');
  expect(read('deploy/systemd/neural-terminal@.service')).toContain('ExecStart');

  const binary = join(scratch, 'alone', 'neural-terminal');
  mkdirSync(dirname(binary));
  renameSync(join(contents, 'neural-terminal'), binary);
  rmSync(contents, { recursive: true });
  unpacked = await Server.start({ auth: 'accounts', binary });
  const desktop = new Desktop(page);
  await desktop.open(await unpacked.signInLink());
  await desktop.run('echo $((6 * 7))-unpacked');
  await desktop.pane.shows('42-unpacked');
  await page.close();
});
