// The process behind `duringFloods`. It answers each message with the bytes that its viewers have had.
import type { FloodOrder } from './flood.ts';
import { Shell, type Wire } from './shell.ts';
import { OurWire, TtydWire } from './wires.ts';

const shells: Shell[] = [];

async function start({ addresses, command, sign }: FloodOrder): Promise<void> {
  for (const address of addresses) {
    shells.push(await Shell.at<Wire>(address, address.protocols.includes(OurWire.subprotocol) ? OurWire : TtydWire));
  }
  await Promise.all(shells.map((shell) => shell.time(command, sign)));
}

process.on('disconnect', () => process.exit());
process.on('message', async (message: FloodOrder | 'count') => {
  if (message !== 'count') await start(message);
  if (!shells.every((shell) => shell.isOpen)) throw new Error('A flood’s viewer was disconnected.');
  process.send?.(shells.reduce((sum, { wire }) => sum + wire.deliveredBytes, 0));
});
