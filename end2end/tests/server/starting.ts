// Starting servers with settings of a test's own.
import { join } from 'node:path';
import { expect } from '../../support/fixtures.ts';
import { Program, type Environment } from '../../support/program.ts';
import { Server, type ServerOptions } from '../../support/server.ts';

export async function withServer(options: ServerOptions, use: (server: Server) => Promise<void>): Promise<void> {
  const server = await Server.start(options);
  await use(server).finally(() => server.stop());
}

/** Starts a second server beside `server`, expects it to give up, and gives its complaint. */
export async function complaint(server: Server, args: string[], env: Environment = {}): Promise<string> {
  const settings = {
    HOME: server.home,
    NEURAL_LABS_LISTEN: '127.0.0.1:0',
    NEURAL_LABS_DATA_DIR: join(server.root, 'second-data'),
  };
  const program = new Program(args, { ...settings, ...env }, server.workspace);
  expect((await program.finished()).code).toBeGreaterThan(0);
  expect(program.stdout).toBe('');
  expect(program.stderr).not.toContain('panicked');
  return program.stderr;
}
