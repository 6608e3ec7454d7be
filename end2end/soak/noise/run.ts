// Random requests and frames must never panic the server.
import { randomUUID } from 'node:crypto';
import { Random } from '../../exactness/random.ts';
import type { Person } from '../../support/api.ts';
import { Connection } from '../../support/connection.ts';
import { Klipy, KLIPY_KEY } from '../../support/klipy.ts';
import type { Server } from '../../support/server.ts';
import { Viewer } from '../../support/socket.ts';
import type { Accepted, ChatList, NewToken, SignInLink, Team, Tokens } from '../../support/wire.ts';
import type { Plan } from '../main.ts';
import { atMost, figure, none, type Finding } from '../report.ts';
import { onServer, rejectPanic } from '../servers.ts';
import { Frames } from './frames.ts';
import { Inventor } from './inventor.ts';
import { Requests } from './requests.ts';

/** Runs nothing that it is sent, and hands it back for the server's emulator to parse. */
const MIRROR = `sh -c 'stty raw -echo; exec cat'`;
/** Channels and launches cannot be cleared away, and have limits. */
const ROUNDS_ON_A_SERVER = 100;
const CONSTANTS = {
  emoji: ['🚀', '👍🏽'],
  keys: ['Enter', 'Up', 'Ctrl+C', 'Alt+Shift+F5'],
  to: [0, 1, 2],
  signal: ['restart', { offer: 'v=0' }, { candidate: '{}' }],
  cwd: ['.', 'uploads'],
  timeout_ms: [0, 1],
};

type Auth = 'accounts' | 'proxy';

export async function noise({ rounds, seed }: Pick<Plan, 'rounds' | 'seed'>): Promise<Finding[]> {
  const inventor = new Inventor(new Random(`noise ${seed}`));
  const [requests, frames, klipy] = [new Requests(inventor), new Frames(inventor), await Klipy.start()];
  const options = { args: ['--shell', MIRROR, '--klipy-url', klipy.url], env: { KLIPY_API_KEY: KLIPY_KEY } };
  try {
    const each = Math.min(Math.ceil(rounds / 2), ROUNDS_ON_A_SERVER);
    for (let servers = 0; servers * each < rounds; servers++) {
      const auth = servers % 2 === 0 ? 'accounts' : 'proxy';
      await onServer({ ...options, auth }, (server) => makeNoise(server, auth, each, inventor, requests, frames));
    }
  } finally {
    await klipy.close();
  }
  const neverAccepted = [...requests.functions.keys()].filter((name) => !requests.accepted.has(name));
  const depth = atMost('Server functions that refused every call', neverAccepted.length, Math.floor(requests.functions.size / 4));
  return [
    figure(`Requests, to ${requests.functions.size} server functions and ${requests.routes.length} routes`, requests.sent),
    figure(`Frames, of ${frames.messages.length} types of message and others`, frames.sent),
    // Noise that never gets past the first check would show nothing.
    { ...depth, result: [depth.result, ...neverAccepted].join(' ') },
    none('Requests that met an internal error, a reset or silence', requests.problems),
    none('Sockets that closed or stopped answering', frames.problems),
  ];
}

async function makeNoise(server: Server, auth: Auth, rounds: number, inventor: Inventor, requests: Requests, frames: Frames) {
  const admin = auth === 'proxy' ? server.person('admin', { admin: true }) : await server.signIn();
  const enrol = async (name: string) =>
    auth === 'proxy' ? server.person(name) : server.signIn((await admin.call<SignInLink>('users/invite', { name })).link);
  const [member, spare] = [await enrol('member'), await enrol('spare')];
  const onlooker = await enrol('onlooker');
  const bystander = await Viewer.connect(onlooker, (await onlooker.createTerminal()).id);

  for (let round = 0; round < rounds; round++) {
    const targets = await makeTargets(admin, auth, round);
    inventor.known = { ...CONSTANTS, ...targets };
    const [personal, team] = targets.terminal_id;
    const page = await Connection.events(admin);
    const sockets = [page, await Viewer.upgrade(admin, personal), await Viewer.connect(admin, team), await Viewer.connect(member, team)];
    await frames.round(sockets);
    const agentToken = (await admin.call<NewToken>('tokens/create')).token;
    inventor.known.launch_id = await askForLaunch(page, server, agentToken);
    await requests.round({ people: [admin, admin, admin, member], spare, agentToken });
    for (const socket of sockets) frames.wreck(socket);
    await clearAway(admin);
    rejectPanic(server);
  }
  bystander.type('unharmed');
  await bystander.waitForText('unharmed');
}

/** New things for each round, since the noise ends, deletes and disables what it is given. */
async function makeTargets(admin: Person, auth: Auth, round: number): Promise<Record<string, string[]>> {
  const idOf = async (name: string, body: object = {}) => (await admin.call<{ id: string }>(name, body)).id;
  const name = `target-${round}`;
  if (auth === 'proxy') await admin.server.person(name).terminals();
  const users = [auth === 'proxy' ? name : (await admin.call<SignInLink>('users/invite', { name })).user_id];
  if (round % 10 === 0) await idOf('channels/create', { name, audience: 'restricted' });
  const channels = (await admin.call<Team>('team/overview')).channels.map(({ id }) => id);
  const terminals = [await idOf('terminals/create', { scope: 'personal' }), await idOf('terminals/create', { scope: 'team' })];
  const chat_id = await idOf('chats/create');
  const { row_id } = await admin.call<Accepted>('chats/run_shell', { chat_id, command: 'sleep 1' });
  const chats = [chat_id, chat_id, channels[0]];
  return {
    terminal_id: terminals,
    cwd_of: terminals,
    user_id: users,
    member_ids: users,
    channel_id: [channels[0], ...channels.slice(-2)],
    chat_id: chats,
    chat_ids: chats,
    row_id: [row_id],
    token_id: [await idOf('tokens/create', { name })],
  };
}

/** Gives the launches that a page could now claim. The request itself waits for the claim, so it is left to run. */
async function askForLaunch(page: Connection, server: Server, token: string): Promise<string[]> {
  const launchIds = () => (page.messagesOf('launches').at(-1)?.launch_ids ?? []) as string[];
  const earlier = launchIds();
  const headers = { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json' };
  const body = JSON.stringify({ request_id: randomUUID() });
  server.request('/api/v1/agent/open_terminal', { method: 'POST', headers, body }).catch(() => {});
  await page.changes.until('a launch', () => launchIds().some((id) => !earlier.includes(id)));
  return launchIds();
}

/** Keeps the limits on counts from refusing later rounds. */
async function clearAway(admin: Person): Promise<void> {
  const running = (await admin.terminals()).filter(({ status }) => status !== 'exited');
  await Promise.all(running.map(({ id }) => admin.callRaw('terminals/end', { terminal_id: id })));
  for (const { id } of (await admin.call<Tokens>('tokens/list')).tokens) await admin.call('tokens/revoke', { token_id: id });
  for (const { id } of (await admin.call<ChatList>('chats/list')).chats) await admin.call('chats/delete', { chat_id: id });
}
