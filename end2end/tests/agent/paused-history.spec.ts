// What is entered during a pause joins no history, so the shell cannot show it to an agent later.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Agent, test as base, expect, pause, resume, snapshots } from '../../support/agent.ts';
import type { Server } from '../../support/server.ts';
import type { Viewer } from '../../support/socket.ts';
import type { Teammate } from '../../support/team.ts';
import { until } from '../../support/wait.ts';
import { processRuns } from '../server/shell.ts';

// 108 characters. Nothing else on the screen has a Z or a Q, so any two of them give it away.
const KEY = 'ZQ'.repeat(54);
// The server's temporary folder has a random name, which can hold them too.
const PART_OF_KEY = /(?<!neural-terminal-\w{0,4})(ZQ|QZ)/;
const EXPORT_KEY = `export API_KEY=${KEY}`;

const [UP, DOWN, CTRL_G, CTRL_R] = ['\x1b[A', '\x1b[B', '\x07', '\x12'];

/** A person at a terminal. */
class Session {
  private constructor(readonly person: Teammate, readonly viewer: Viewer) {}

  static async open(person: Teammate, cols = 145): Promise<Session> {
    const size = { cols, rows: 24 };
    const session = new Session(person, await person.join(await person.createTerminal(size), size));
    await session.showsLine('');
    return session;
  }

  get id(): string {
    return this.viewer.terminalId;
  }

  pause(): Promise<void> {
    return pause(this.person, this.id);
  }

  resume(): Promise<void> {
    return resume(this.person, this.id);
  }

  /** Types, and waits for new output that holds the texts in order. */
  async type(keys: string, ...texts: string[]): Promise<void> {
    const start = this.viewer.bytes().length;
    const output = () => this.viewer.bytes().subarray(start).toString();
    const holdsAll = (rest: string) => texts.every((text) => rest.includes(text) && (rest = rest.slice(rest.indexOf(text))));
    this.viewer.type(keys);
    await until(() => `${JSON.stringify(texts)} in ${JSON.stringify(output())}`, () => output() && holdsAll(output()));
  }

  /** Waits for a new prompt after each line. The folder's mark tells it from one that is drawn again. */
  async enter(...lines: string[]): Promise<void> {
    for (const line of lines) await this.type(`${line}\r`, '\x1b]7;', '\x1b]133;B');
  }

  async enterPaused(...lines: string[]): Promise<void> {
    await this.pause();
    await this.enter(...lines);
    await this.resume();
  }

  /** Starts a line that waits for Enter before it runs the command. */
  startWaiting(command: string): Promise<void> {
    return this.type(`echo up-$((6*7)); read answer; ${command}\r`, 'up-42');
  }

  /** Waits until this is all that follows the last prompt. */
  async showsLine(line: string): Promise<void> {
    await expect.poll(() => /❯ ?([^❯\n]*)$/.exec(this.viewer.text())?.[1], { intervals: [20] }).toBe(line);
  }

  /** The history that the shell has in memory. */
  async remembered(): Promise<string> {
    await this.enter(' fc -ln -100 >remembered');
    return readFileSync(join(this.person.server.workspace, 'remembered'), 'utf8');
  }
}

function saved({ dataDir }: Server): string {
  const folder = join(dataDir, 'history');
  return readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8')).join('');
}

/** Looks in every way that an agent can, and checks all that it has ever been told. */
async function expectKeyUnseen(agent: Agent, { id, person }: Session): Promise<void> {
  await Promise.all([agent.screen(id), agent.read(id, 0), agent.terminals()]);
  expect(agent.heard + JSON.stringify(await snapshots(person))).not.toMatch(PART_OF_KEY);
}

/** Runs one more command, and checks that both histories have the commands around the pause and not the key. */
async function expectKeyForgotten(session: Session): Promise<void> {
  await session.enter(': after');
  for (const history of [await session.remembered(), saved(session.person.server)]) {
    expect(history).toMatch(/: before\n[^]*: after\n/);
    expect(history).not.toMatch(PART_OF_KEY);
  }
}

const test = base.extend<{ program: string; session: Session; tmux: string }>({
  program: ['zsh', { option: true }],
  serverOptions: ({ serverOptions, program }, use) => use({ ...serverOptions, args: ['--shell', program] }),
  session: async ({ admin }, use) => {
    const session = await Session.open(admin);
    await session.enter(': before');
    await use(session);
  },
  /** The command for a tmux server of the test's own, which would outlive the terminals. */
  tmux: async ({ server }, use) => {
    const socket = join(server.root, 'tmux');
    writeFileSync(join(server.home, '.tmux.conf'), 'set -g status off\n');
    await use(`tmux -S ${socket}`);
    const { stdout } = spawnSync('tmux', ['-S', socket, 'list-panes', '-a', '-F', '#{pid} #{pane_pid}', ';', 'kill-server'], { encoding: 'utf8' });
    await until('tmux and its shells to end', () => !stdout.match(/\d+/g)?.some(processRuns));
  },
});

for (const cols of [40, 80, 120, 145, 200]) {
  test(`Zsh suggests nothing from a pause at ${cols} columns`, async ({ admin, agent }) => {
    const session = await Session.open(admin, cols);
    await session.enter('echo $+functions[_zsh_highlight]$+functions[_zsh_autosuggest_start]', 'export EDITOR=vi');
    expect(session.viewer.text(), 'both plugins are loaded').toMatch(/^11$/m);
    await session.enterPaused(EXPORT_KEY, 'clear');

    let typed = '';
    for (const key of 'export DEBUG=1') {
      await session.type(key);
      typed += key;
      // The suggestion comes from before the pause.
      await session.showsLine('export EDITOR=vi'.startsWith(typed) ? 'export EDITOR=vi' : typed);
      await expectKeyUnseen(agent, session);
    }
    const { lines } = await agent.screen(session.id);
    expect(lines.join('\n').trim()).toMatch(/^(.*❯ )?export DEBUG=1$/);

    await session.enter('', 'echo ${#API_KEY} $DEBUG');
    await agent.screenShowing(session.id, /^108 1$/m);
    await expectKeyUnseen(agent, session);
  });
}

for (const program of ['zsh', 'bash']) {
  test.describe(program, () => {
    test.use({ program });

    test('Up and Ctrl+R skip a pause, even straight after its last command', async ({ session, agent }) => {
      await session.enterPaused(EXPORT_KEY);
      await session.type(UP);
      await session.showsLine(': before');
      await session.type(DOWN);
      await session.showsLine('');
      await session.type(`${CTRL_R}API_`, program === 'zsh' ? 'failing' : 'failed');
      await session.type(CTRL_G);
      await session.showsLine('');
      await expectKeyUnseen(agent, session);
      await expectKeyForgotten(session);
    });

    test('every kind of line is left out, and takes no other with it', async ({ session, admin }) => {
      await session.enterPaused(EXPORT_KEY, '', ' : spaced', `(: ${KEY})`, `f() { : ${KEY}; }`, `# ${KEY}`, `) ${KEY}`);
      await expectKeyForgotten(session);
      const next = await Session.open(admin);
      expect(await next.remembered()).toMatch(/^\s*: before\n\s*: after\n$/);
    });

    test('a command still gets $? and $_, and people see its line', async ({ session, admin }) => {
      await session.pause();
      await session.enter(`sh -c 'exit 9' last`, 'echo "[$? $_]"');
      await session.viewer.waitForText('[9 last]');
      await expect.poll(() => admin.terminal(session.id)).toMatchObject({ last_command: { command: 'echo "[$? $_]"' } });
    });

    test('a command is left out though the pause ends while it runs', async ({ session, agent }) => {
      await session.pause();
      await session.startWaiting(EXPORT_KEY);
      await session.resume();
      await session.enter('');
      await expectKeyUnseen(agent, session);
      await expectKeyForgotten(session);
    });

    test('a command is kept though a pause begins while it runs', async ({ session, server }) => {
      await session.startWaiting(': kept');
      await session.enterPaused('');
      for (const history of [await session.remembered(), saved(server)]) expect(history).toContain(': kept');
    });

    test('a command of several lines is left out though its last comes after the pause', async ({ session, agent }) => {
      await session.pause();
      await session.type(`: '${KEY}\r`, '> ');
      await session.resume();
      await session.enter(`'`);
      await expectKeyUnseen(agent, session);
      await expectKeyForgotten(session);
    });

    test('all of a paste is left out though the pause ends in its first command', async ({ session, agent }) => {
      await session.pause();
      await session.type(`\x1b[200~echo up-$((6*7)); read answer\n${EXPORT_KEY}\x1b[201~\r`, 'up-42');
      await session.resume();
      await session.enter('');
      await expectKeyUnseen(agent, session);
      await expectKeyForgotten(session);
    });

    test('a shell that ends in the command does not save it', async ({ session, admin, server }) => {
      await session.pause();
      session.viewer.type(`${EXPORT_KEY}; exit\r`);
      await session.viewer.waitForMessage('exit');

      const ended = await Session.open(admin);
      await ended.pause();
      await ended.startWaiting(EXPORT_KEY);
      await admin.endTerminal(ended.id);
      expect(saved(server)).toContain(': before');
      expect(saved(server)).not.toMatch(PART_OF_KEY);
    });

    test('a pause in another terminal changes nothing here', async ({ session, admin, server }) => {
      await (await Session.open(admin)).pause();
      await session.enter(': kept');
      expect(saved(server)).toContain(': kept');
    });
  });
}

test.describe('inside tmux', () => {
  /** tmux passes on no marks, so this waits for a name and the prompt on a cleared screen. */
  async function enter(session: Session, command: string, name: string): Promise<void> {
    session.viewer.type(`${command}; clear; echo ${name}-$?\r`);
    await session.viewer.waitForText(new RegExp(`^${name}-0\\n.*❯$`, 'm'));
  }

  async function attach(person: Teammate, command: string): Promise<Session> {
    const session = await Session.open(person);
    await session.type(`${command}\r`, '\x1b[?1049h', '❯');
    return session;
  }

  for (const from of ['the terminal that started it', 'a terminal that attached later']) {
    test(`a pause of ${from} counts`, async ({ admin, agent, server, tmux }) => {
      let session = await attach(admin, `${tmux} new-session`);
      await enter(session, 'export EDITOR=vi', 'before');
      if (from.includes('later')) session = await attach(admin, `${tmux} attach`);
      await session.pause();
      await enter(session, EXPORT_KEY, 'during');
      await session.resume();

      await session.type('export ', 'EDITOR=vi');
      await expectKeyUnseen(agent, session);
      await enter(session, 'DEBUG=1; fc -ln 1 >remembered', 'after');
      expect(readFileSync(join(server.workspace, 'remembered'), 'utf8')).not.toMatch(PART_OF_KEY);
      expect(saved(server)).toMatch(/EDITOR=vi[^]*DEBUG=1/);
      expect(saved(server)).not.toMatch(PART_OF_KEY);
    });
  }

  test('a pause of a terminal that shows another session does not', async ({ admin, server, tmux }) => {
    const session = await attach(admin, `${tmux} new-session`);
    await (await attach(admin, `${tmux} new-session`)).pause();
    await enter(session, ': kept', 'after');
    expect(saved(server)).toContain(': kept');
  });
});
