// Remakes docs/images/ from a small demo project. It needs a built server, Chromium, git and vim.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium, expect, type Browser, type BrowserContextOptions } from '@playwright/test';
import { ChatWindow } from '../support/alshival/chat-window.ts';
import { ScriptedAgent } from '../support/alshival/scripted-agent.ts';
import type { Person } from '../support/api.ts';
import { chromiumLaunchOptions } from '../support/chromium.ts';
import { Desktop } from '../support/desktop.ts';
import { PHONES, Phone } from '../support/phone.ts';
import { Server } from '../support/server.ts';
import { openChat, Teammate } from '../support/team.ts';
import type { SignInLink, Team } from '../support/wire.ts';

const IMAGES = fileURLToPath(new URL('../../docs/images', import.meta.url));
const LAPTOP = { viewport: { width: 1280, height: 720 } };
const PROJECT = 'forecast';

const SOURCE = `// Turns hourly readings into a daily summary.
const RAINY_MM = 1;

export function mean(values) {
  const sum = values.reduce((a, b) => a + b, 0);
  return sum / values.length;
}

export function summarise(readings) {
  const degrees = readings.map((r) => r.celsius);
  const rain = readings.map((r) => r.rainMm);
  return {
    low: Math.min(...degrees),
    high: Math.max(...degrees),
    mean: mean(degrees),
    sky: mean(rain) > RAINY_MM ? 'rain' : 'clear',
  };
}
`;
const COMMITS: [message: string, path: string, text: string][] = [
  ['Start the project', 'README.md', '# Forecast\n'],
  ['Add sample readings', 'data/readings.csv', 'hour,celsius,rainMm\n6,11,0\n12,19,2\n'],
  ['Summarise a day', 'src/summary.js', SOURCE],
  ['Use ES modules', 'package.json', '{ "type": "module" }\n'],
];

function createProject(home: string): void {
  const folder = join(home, PROJECT);
  const git = (...args: string[]) => execFileSync('git', args, { cwd: folder, env: { PATH: process.env.PATH, HOME: home } });
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  };
  write('../.gitconfig', '[user]\nname = Admin\nemail = admin@example.com\n[core]\npager = cat\n');
  write('../.vimrc', 'syntax on\nset noswapfile number background=dark laststatus=2\n');
  mkdirSync(folder);
  git('init', '--quiet', '--initial-branch=main');
  for (const [message, path, text] of COMMITS) {
    write(path, text);
    git('add', path);
    git('commit', '--quiet', '--message', message);
  }
  git('tag', 'v0.1', 'HEAD~');
  write('src/summary.js', SOURCE.replace('sum / values.length', 'sum / (values.length || 1)'));
}

async function open(browser: Browser, person: Person, path: string, device: BrowserContextOptions): Promise<Desktop> {
  const { origin } = person.server;
  // Only so that `save` can add its style.
  const context = await browser.newContext({ ...device, colorScheme: 'dark', timezoneId: 'UTC', bypassCSP: true });
  const [name, value] = person.headers.Cookie.split('=');
  await context.addCookies([{ name, value, url: origin }]);
  const desktop = new Desktop(await context.newPage());
  await desktop.page.goto(origin + path);
  // A debug build's wasm can take longer to start than an assertion waits.
  await desktop.connection.getByText('Connected').waitFor({ state: 'attached' });
  await desktop.pane.prompt();
  return desktop;
}

async function run(desktop: Desktop, line: string, output: string): Promise<void> {
  await desktop.run(line);
  await desktop.pane.shows(output);
  await desktop.pane.prompt();
}

async function save({ page }: Desktop, name: string): Promise<void> {
  await page.mouse.move(0, 0);
  // The status bar spells out the temporary folder.
  await page.screenshot({ path: join(IMAGES, `${name}.png`), style: '.status-folder { visibility: hidden }' });
}

async function shootDesktop(browser: Browser, admin: Teammate): Promise<void> {
  const editor = await admin.createTerminal({ title: 'Editor' });
  await admin.createTerminal({ title: 'Server' });
  const desktop = await open(browser, admin, `/t/${editor.id}`, LAPTOP);
  await desktop.add('Split beside', 'Terminal 1');
  await desktop.add('Split below', 'Terminal 2');
  await desktop.paneNamed('Editor').host.click();
  await desktop.run('vim src/summary.js');
  await desktop.pane.shows('RAINY_MM');
  await desktop.paneNamed('Terminal 1').host.click();
  await run(desktop, 'git log --oneline', COMMITS[0][0]);
  await run(desktop, 'ls', 'README.md');
  await desktop.paneNamed('Terminal 2').host.click();
  await run(desktop, 'git diff --unified=0', '|| 1');
  await save(desktop, 'desktop');
  await desktop.page.context().close();
}

async function shootTeam(browser: Browser, admin: Teammate, teammate: Teammate): Promise<void> {
  const channel = await admin.restrictedChannel('release', [teammate]);
  await teammate.say(channel, 'A day with no readings shows `NaN` as its mean.');
  await admin.say(channel, 'I have a fix. Join **Pairing** and take a look?');
  await teammate.say(channel, 'Looks right. Committing it now.');
  const { id } = await admin.teamTerminal(channel, 'Pairing');

  const desktop = await open(browser, admin, `/t/${id}`, LAPTOP);
  await openChat(desktop);
  await desktop.button('Channels menu').click();
  await desktop.dialog('Team Chat').getByRole('button', { name: channel.name }).click();
  await desktop.pane.host.click();
  await run(desktop, 'git diff --unified=1', '|| 1');

  const other = await teammate.join({ id });
  other.send({ type: 'reaction', emoji: '🎉' });
  other.type("git commit -am 'Handle an empty day'");
  await desktop.pane.shows('empty day');
  await expect(desktop.pane.root.locator('.reaction')).toBeVisible();
  await save(desktop, 'team');
  await other.close();
  await desktop.page.context().close();
}

/** The answers are scripted, which the README's caption must say. */
async function shootAlshival(browser: Browser, admin: Teammate, agent: ScriptedAgent): Promise<void> {
  const { id } = await admin.createTerminal({ title: 'Git' });
  const desktop = await open(browser, admin, `/t/${id}`, LAPTOP);
  await run(desktop, 'git log --oneline', COMMITS[0][0]);
  await run(desktop, 'git rebase v0.1', 'unstaged changes');

  const chat = await ChatWindow.open(desktop);
  await chat.send('Why did that fail?');
  const turn = await agent.nextTurn();
  await turn.useTool('read_terminal', { terminal_id: id });
  await turn.end('Git will not rebase over **uncommitted changes**. Commit them, or add `--autostash` to set them aside meanwhile.');
  await expect(chat.rows('agent')).toContainText('meanwhile');
  await chat.send('!git status --short');
  await agent.answer('Only `src/summary.js` has changed, so there is one file to commit.');
  await expect(chat.rows('agent').last()).toContainText('one file');
  await expect(chat.rows('shell')).toContainText('Exit code 0');
  await expect(chat.button('Stop')).toBeHidden();
  await expect(chat.note).toContainText('Git');
  await save(desktop, 'alshival');
  await desktop.page.context().close();
}

async function shootPhone(browser: Browser, teammate: Teammate): Promise<void> {
  const device = { ...PHONES['390x844'], viewport: { width: 390, height: 640 }, deviceScaleFactor: 1.5 };
  const phone = await Phone.of((await open(browser, teammate, '/', device)).page);
  await phone.key('Keyboard').tap();
  await run(phone, 'git log --oneline', COMMITS[0][0]);
  await run(phone, 'git status --short', 'M src');
  await run(phone, 'git diff --stat', 'changed');
  await run(phone, 'ls', 'README.md');
  await save(phone, 'phone');
}

const agent = await ScriptedAgent.start();
const server = await Server.start({ auth: 'accounts', env: { NEURAL_LABS_AGENT_COMMAND: agent.command } });
const browser = await chromium.launch(chromiumLaunchOptions());
try {
  createProject(server.home);
  // The project is in the home folder, which did not exist before the server started.
  await server.restartInPlace('--workspace-root', join(server.home, PROJECT));
  const first = await server.signIn();
  const admin = new Teammate(first, (await first.call<Team>('team/overview')).users[0].id);
  const { user_id, link } = await admin.call<SignInLink>('users/invite', { name: 'Teammate' });
  const teammate = new Teammate(await server.signIn(link), user_id);
  const endTerminals = async () => Promise.all((await admin.terminals()).map(({ id }) => admin.endTerminal(id)));

  await shootAlshival(browser, admin, agent);
  await endTerminals();
  await shootTeam(browser, admin, teammate);
  await endTerminals();
  await shootDesktop(browser, admin);
  await shootPhone(browser, teammate);
} finally {
  await browser.close();
  await server.stop();
  await agent.close();
}
