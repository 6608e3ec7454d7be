// Many terminals and sockets at once, with disconnects, stalls, resizes and floods.
import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '../../exactness/random.ts';
import type { Person } from '../../support/api.ts';
import { Connection } from '../../support/connection.ts';
import type { Server } from '../../support/server.ts';
import { until } from '../../support/wait.ts';
import { processRuns } from '../../tests/server/shell.ts';
import type { Plan } from '../main.ts';
import { atMost, figure, none, type Finding } from '../report.ts';
import { onServer } from '../servers.ts';
import { footprint, memoryMiB, type Footprint } from './footprint.ts';
import { SHELL, Station, Tally } from './station.ts';

const TERMINALS_EACH = 20;
const ENDED_KEPT = 64;
/** An allocator keeps some of what is freed. Descriptors and processes get no such allowance. */
const MEMORY_TOLERANCE_MIB = 16;
/** The server gives memory back a few seconds after a terminal goes. */
const SETTLE_MS = 4000;
const PROGRESS_MS = 60_000;

export function crowd(plan: Plan): Promise<Finding[]> {
  return onServer({ args: ['--shell', SHELL, '--max-terminals', String(plan.terminals + 1)] }, async (server) => {
    const people = Array.from({ length: Math.ceil(plan.terminals / TERMINALS_EACH) + 1 }, (_, n) => server.person(`person-${n}`));
    await displaceEnded(people[0]);
    await sleep(SETTLE_MS);
    const baseline = footprint(server);

    const tally = new Tally();
    const stations = seat(people, plan, tally);
    const pages = await Promise.all(people.map(openEventSocket));
    for (const station of stations) await station.open();
    const wrong = await exercise(server, stations, plan.seconds);
    const loadedMiB = memoryMiB(server);
    const dead = stations.filter(({ shellPid }) => !processRuns(shellPid)).map(({ name }) => name);
    const closed = pages.filter((page) => page.closeCode).map((page) => `code ${page.closeCode}`);

    for (const page of pages) page.drop();
    for (const station of stations) await station.close();
    await displaceEnded(people[0]);
    const devices = stations.flatMap((station) => station.devices);
    const times = (...names: string[]) => names.reduce((sum, name) => sum + (tally.get(name) ?? 0), 0);
    return [
      { label: 'Terminals, terminal sockets, event sockets', result: `${stations.length}, ${devices.length}, ${pages.length}` },
      figure('Disconnects and reloads', times('disconnect', 'reload')),
      figure('Stalls', times('frozen tab', 'stalled network')),
      figure('Resizes', times('resize')),
      figure('Floods', times('flood')),
      figure('Output that viewers parsed', devices.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6, 'MB'),
      figure('Snapshots', devices.reduce((sum, { snapshots }) => sum + snapshots, 0)),
      figure('Screens checked', times('check')),
      none('Terminals with a wrong screen or a lost viewer', wrong),
      none('Shells that died', dead),
      none('Event sockets that closed', closed),
      figure('Server memory before', baseline.memoryMiB, 'MiB'),
      figure('Server memory at the end of the run', loadedMiB, 'MiB'),
      ...(await returnTo(baseline, server)),
    ];
  });
}

/** Deals the sockets out. Every fourth terminal is watched by different people, and the rest by one person's devices. */
export function seat(people: Person[], { terminals, sockets, seed }: Pick<Plan, 'terminals' | 'sockets' | 'seed'>, tally: Tally): Station[] {
  return Array.from({ length: terminals }, (_, index) => {
    const length = Math.ceil((sockets - index) / terminals);
    const watchers = Array.from({ length }, (_, place) => people[(index + (index % 4 === 0 ? place : 0)) % people.length]);
    return new Station(`terminal-${index}`, watchers, new Random(`crowd ${seed} ${index}`), tally);
  });
}

async function openEventSocket(person: Person): Promise<Connection> {
  const page = await Connection.events(person);
  page.socket.on('message', () => (page.messages.length = 0));
  return page;
}

/** Gives what went wrong, at most once for each station. */
async function exercise(server: Server, stations: Station[], seconds: number): Promise<string[]> {
  const end = performance.now() + seconds * 1000;
  const failures = new Map<Station, string>();
  const onEach = (work: (station: Station) => Promise<void>) =>
    Promise.all(stations.map((station) => failures.has(station) || work(station).catch((error) => failures.set(station, String(error)))));
  const progress = setInterval(() => {
    const left = Math.round((end - performance.now()) / 1000);
    console.error(`${left} s left, ${failures.size} failures, server memory ${Math.round(memoryMiB(server))} MiB`);
  }, PROGRESS_MS);
  await onEach((station) => station.runUntil(end));
  await onEach((station) => station.callRoll());
  clearInterval(progress);
  return [...failures.values()];
}

/** Ended Team Terminals keep their output for an hour. Blank ones push them off the list. */
async function displaceEnded(person: Person): Promise<void> {
  for (let count = 0; count < ENDED_KEPT; count++) await person.endTerminal((await person.createTerminal({ scope: 'team' })).id);
}

async function returnTo(baseline: Footprint, server: Server): Promise<Finding[]> {
  const compare = ({ memoryMiB: heldMiB, descriptors, children }: Footprint): Finding[] => [
    atMost('Server memory afterwards', heldMiB, baseline.memoryMiB + MEMORY_TOLERANCE_MIB, 'MiB'),
    descriptors === undefined || baseline.descriptors === undefined
      ? { label: 'Descriptors afterwards', result: 'not counted, which needs root' }
      : atMost('Descriptors afterwards', descriptors, baseline.descriptors),
    atMost('Child processes afterwards', children, baseline.children),
  ];
  // If the wait runs out, the findings say what stayed.
  await until('the baseline', () => compare(footprint(server)).every(({ isMissed }) => !isMissed)).catch(() => {});
  return compare(footprint(server));
}
