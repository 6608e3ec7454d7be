// What a large download costs the server, its host, and someone who is typing.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { percentile, type Measure } from './measure.ts';

const MIB = 1024 * 1024;
const KEY_GAP_MS = 3;

const anonymousMiB = (pids: number[]) =>
  pids.reduce((sum, pid) => sum + Number(/^RssAnon:\s+(\d+) kB/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]), 0) / 1024;

export const download: Measure = async ({ ours, quick }) => {
  const { server, headers } = ours.person;
  const bytes = (quick ? 64 : 1024) * MIB;
  const path = join(server.workspace, 'large');
  writeFileSync(path, '');
  truncateSync(path, bytes);
  const terminal_id = await ours.createTerminal();
  const shell = await ours.attach(terminal_id);
  const before = anonymousMiB(ours.pids);

  // Another process takes the bytes, so that they do not stop the thread that times the keys.
  const url = `${server.address}/api/v1/download?${new URLSearchParams({ terminal_id, path })}`;
  const curl = spawn('curl', ['--silent', '--noproxy', '*', '--output', '/dev/null', '--write-out', '%{size_download}', '--cookie', headers.Cookie, url]);
  const [written, closed] = [curl.stdout.toArray(), once(curl, 'close')];
  const echoes: number[] = [];
  let most = before;
  for (; curl.exitCode === null; await sleep(KEY_GAP_MS)) {
    echoes.push(await shell.time('x', 'x'));
    most = Math.max(most, anonymousMiB(ours.pids));
  }
  await closed;
  if (Number((await written).join('')) !== bytes) throw new Error('The download was cut short');
  return [
    { label: 'Memory that a download of 1 GiB adds to the server and its host', unit: 'MiB', ours: most - before, ttyd: 'cannot', target: { under: 32 } },
    { label: 'Echo during that download, p99', unit: 'ms', ours: percentile(echoes, 99), ttyd: 'cannot', target: { atMost: 20 } },
  ];
};
