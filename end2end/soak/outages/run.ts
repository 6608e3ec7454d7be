// The crowd, while the server is killed and restarted and another machine's link is cut.
import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '../../exactness/random.ts';
import { Link } from '../../support/link.ts';
import { Machine } from '../../support/machine.ts';
import type { Server } from '../../support/server.ts';
import { processRuns } from '../../tests/server/shell.ts';
import { seat } from '../crowd/run.ts';
import { SHELL, Tally, type Station } from '../crowd/station.ts';
import type { Plan } from '../main.ts';
import { figure, none, type Finding } from '../report.ts';
import { onServer, rejectPanic } from '../servers.ts';
import { Typist } from './typist.ts';

type Outages = Pick<Plan, 'terminals' | 'sockets' | 'kills' | 'seed'>;

/** Each person makes an equal share of the terminals, and the first makes theirs on the machine. */
const PEOPLE = 5;
const KINDS = ['kill', 'restart', 'cut'] as const;

export function outages(plan: Outages): Promise<Finding[]> {
  const most = String(plan.terminals + 2);
  return onServer({ args: ['--shell', SHELL, '--max-terminals', most, '--max-personal-terminals', most] }, async (server) => {
    const link = await Link.open(server.port);
    const machine = await Machine.add(server.person('person-0'), 'far', { via: link, shell: SHELL });
    try {
      return await endure(server, machine, link, plan);
    } finally {
      await machine.stop();
      await link.close();
    }
  });
}

async function endure(server: Server, machine: Machine, link: Link, plan: Outages): Promise<Finding[]> {
  const random = new Random(`outages ${plan.seed}`);
  const people = Array.from({ length: PEOPLE }, (_, n) => server.person(`person-${n}`));
  const tally = new Tally();
  const stations = seat(people, plan, tally);
  const remote = stations.filter((station) => station.people[0] === people[0]);
  for (const station of stations) await station.open(remote.includes(station) ? machine.id : undefined);
  const typists = [await Typist.at(people[0], machine.workspace, machine.id), await Typist.at(people[0], server.workspace)];

  const failures = new Map<Station, string>();
  const onEach = (some: Station[], work: (station: Station) => Promise<void>) =>
    Promise.all(some.map((station) => failures.has(station) || work(station).catch((error) => failures.set(station, String(error)))));
  for (let round = 0; round < plan.kills * KINDS.length; round++) {
    const kind = KINDS[round % KINDS.length];
    const typing = await Promise.all(typists.slice(0, kind === 'cut' ? 1 : 2).map((typist) => typist.start()));
    const struck = kind === 'cut' ? remote : stations;
    await onEach(struck.filter(() => random.between(1, 4) === 1), (station) => station.printSoon());
    await sleep(random.between(10, 200));
    rejectPanic(server);
    if (kind === 'kill') await server.restart('SIGKILL');
    else if (kind === 'cut') link.cut();
    else if ((await server.restartInPlace()).exit?.code !== 0) throw new Error('A restart failed');
    await Promise.all(typing.map(({ done }) => done));
    await machine.becomes('online');
    await onEach(struck, (station) => station.rejoin());
  }
  await onEach(stations, (station) => station.callRoll());
  const devices = stations.flatMap((station) => station.devices);
  for (const { viewer } of devices) viewer.drop();
  return [
    { label: 'Terminals, those of them on another machine, and sockets', result: `${stations.length}, ${remote.length}, ${devices.length}` },
    { label: 'Kills, restarts, and cuts of the link', result: KINDS.map(() => plan.kills).join(', ') },
    figure('Screens checked', tally.get('check') ?? 0),
    figure('Lines typed through the outages', typists[0].typed + typists[1].typed),
    none('Terminals with a wrong screen, size or viewer', [...failures.values()]),
    none('Shells that died', stations.filter(({ shellPid }) => !processRuns(shellPid)).map(({ name }) => name)),
    none('Lines that arrived twice, or were confirmed and lost', (await Promise.all(typists.map((typist) => typist.problems()))).flat()),
  ];
}
