// What a command and a stop cost, for a team of a given size.
import { Connection } from '../../support/connection.ts';
import { Viewer } from '../../support/socket.ts';
import { DEAF_SHELL } from '../limits/probe.ts';
import { onServer } from '../servers.ts';
import { cpuMsOf, cpuMsOfStopping } from './cpu.ts';

/** Enough for the clock's hundredths of a second to tell. */
const COMMANDS = 40;

/** The server's time for one command in a private terminal, while other people have pages open. */
export function commandCpuMs(people: number, pages: number): Promise<number> {
  return onServer({ args: ['--shell', 'bash'] }, async (server) => {
    const team = Array.from({ length: people }, (_, index) => server.person(`person-${index}`));
    for (const person of team) await person.terminals();
    const [own] = await Promise.all(team.slice(0, pages).map((person) => Connection.listChanges(person)));
    const viewer = await Viewer.connect(team[0], (await team[0].createTerminal()).id);
    const run = async (command: string) => {
      viewer.type(`${command}\r`);
      // Waiting for the page to hear of it keeps commands from sharing one update.
      await own.changes.until(`the end of ${command}`, () => JSON.stringify(own.messages).includes(`"command":"${command}","exit_code"`));
      own.messages.length = 0;
    };
    await run('true first');
    const total = await cpuMsOf(server, async () => {
      for (let count = 0; count < COMMANDS; count++) await run(`true ${count}`);
    });
    return total / COMMANDS;
  });
}

/** The server's time to stop, when each person has a terminal. */
export function stopCpuMs(people: number): Promise<number> {
  return onServer({ args: ['--shell', DEAF_SHELL, '--max-terminals', String(people)] }, async (server) => {
    for (let count = 0; count < people; count++) await server.person(`person-${count}`).createTerminal();
    return cpuMsOfStopping(server);
  });
}
