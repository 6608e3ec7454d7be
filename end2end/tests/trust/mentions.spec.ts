// An @Alshival message is answered, and with the conversation that led to it.
import { once } from 'node:events';
import { connect } from 'node:net';
import { RequestError } from '@agentclientprotocol/sdk';
import { Chat } from '../../support/alshival/chat.ts';
import { expect, test } from '../../support/alshival/fixtures.ts';
import type { Teammate } from '../../support/team.ts';
import type { Channel } from '../../support/wire.ts';

const ATTEMPTS = 16;

/** Sends a whole request, and hangs up some turns of the event loop later, without its reply. */
async function sayAndVanish({ server, headers }: Teammate, channel: Channel, text: string, turns: number): Promise<void> {
  const body = JSON.stringify({ channel_id: channel.id, text });
  const fields = { ...headers, Host: new URL(server.origin).host, Origin: server.origin, 'Content-Type': 'application/json', 'Content-Length': body.length };
  const head = Object.entries(fields).map(([name, value]) => `${name}: ${value}\r\n`).join('');
  const socket = connect(server.port, '127.0.0.1');
  await once(socket, 'connect');
  await new Promise((resolve) => socket.write(`POST /api/v1/messages/send HTTP/1.1\r\n${head}\r\n${body}`, resolve));
  for (let turn = 0; turn < turns; turn++) await new Promise(setImmediate);
  socket.destroy();
}

test('every mention that was stored is answered, whenever its sender hung up', async ({ admin, agent }) => {
  const channel = await admin.channel();
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    await sayAndVanish(admin, channel, `@Alshival question ${attempt}`, attempt ** 3);
    await admin.overview();
  }
  // A request that was cut off may or may not have been read, and may still be on its way.
  const stored = async () => (await admin.messages(channel)).filter(({ text }) => text.startsWith('@')).map(({ text }) => text);
  const answered: string[] = [];
  do answered.push((await agent.answer('Answered.')).text);
  while (answered.length < (await stored()).length);
  expect(await stored()).toEqual(expect.arrayContaining(answered));
  expect(new Set(answered).size).toBe(answered.length);
});

for (const failure of ['an agent that is signed out', 'an error', 'a crash']) {
  test(`after a first mention that met ${failure}, the next gets the conversation, once`, async ({ admin, enrol, agent }) => {
    const [bo, channel] = [await enrol('Bo'), await admin.channel()];
    const chat = new Chat(bo, channel.id);
    await admin.say(channel, 'The build is red');
    if (failure.includes('signed out')) agent.manner.start = 'signed_out';
    await bo.say(channel, '@Alshival why?');
    if (failure === 'an error') (await agent.nextTurn()).fail(new RequestError(-32603, 'Overloaded'));
    if (failure === 'a crash') (await agent.nextTurn()).process.crash();
    await chat.row('error');
    await chat.reaches('idle');

    agent.manner.start = 'well';
    await admin.say(channel, 'It was green at noon');
    await admin.say(channel, '@Alshival any idea?');
    const turn = await agent.answer('The linker.');
    expect(turn.text).toBe('@Alshival any idea?');
    expect(turn.context).toMatch(/The build is red.*why\?.*It was green at noon/s);

    await admin.say(channel, '@Alshival thanks');
    expect((await agent.nextTurn()).context).not.toMatch(/The build is red|green at noon/);
  });
}
