// Remakes recordings/ by typing into real programs. It needs script(1), vim, htop, less and tmux.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { RECORDED_SIZE, recordingPath, type RECORDINGS } from '../exactness/recordings.ts';

const TYPING_PAUSE_MS = 250;
const START_PAUSE_MS = 1500;

const SAMPLE = Array.from({ length: 90 }, (_, n) =>
  [
    `/* ${n}: ${'漢字 cafe\u0301 😀 '.repeat(n % 11)}*/`,
    `int square_${n}(int x) {\treturn x * ${n}; }`,
    `const char *text_${n} = "${'wraps '.repeat(n % 17)}";`,
  ].at(n % 3),
).join('\n');

const PROGRESS = String.raw`
printf '\033[?25l'
for file in 1 2 3; do
  bar=
  for percent in $(seq 4 4 100); do
    bar="$bar█"
    printf '\r\033[K📦 \033[38;2;%d;200;90m%s\033[0m %d%%' "$percent" "$bar" "$percent"
    printf '\033]0;%d%%\007' "$percent"
  done
  printf '\r\033[2K\033[1;32m✓\033[0m \033]8;;https://example.com/%d\033\\file %d\033]8;;\033\\\n' $file $file
done
printf '\n\0337\033[1;23r\0338\033[A'
for percent in $(seq 5 5 100); do
  printf 'Unpacking part %d\n\0337\033[24;1H\033[42;30mProgress: %d%%\033[0m\0338' "$percent" "$percent"
done
printf '\0337\033[r\0338\033[J\033[?25h'
`;

// The defaults of both show the host's name or its figures.
const TMUX_SETTINGS = `set -g status-right ''
set -g default-command "PS1='$ ' sh"
set -g mouse on
set -g set-titles on
set -g set-titles-string '#W'
`;
const HTOP_SETTINGS = `fields=0 18 2 46 1
left_meters=Blank
left_meter_modes=2
right_meters=Blank
right_meter_modes=2
`;

const SESSIONS: Record<(typeof RECORDINGS)[number], [command: string, ...keys: string[]]> = {
  vim: [
    `vim -u DEFAULTS -i NONE -n -c 'set number title titlestring=%t titleold= mouse=a cursorline' sample.c`,
    ...['\x06', '\x05\x05\x05', '\x19', '/wraps\r', 'Onew 漢字 😀\x1b', 'dd', ':vsplit\r', 'Vjj', '\x1b', ':qa!\r'],
  ],
  htop: [
    `sh -c 'exec htop -d 5 -p $$'`,
    ...['t', 'h', 'q', '\x1bOQ', '\x1b[B', '\x1b[B', '\x1b[21~', '/ht', '\r', 'q'],
  ],
  less: ['less sample.c', ' ', 'jjj', 'kk', '/漢字\r', 'n', '-S\r', '\x1bOC', 'G', 'q'],
  tmux: [
    'tmux -u -S socket -f tmux.conf',
    ...['head -30 sample.c\r', '\x02%', 'seq 40\r', '\x02"', 'tail -4 sample.c\r', '\x02[', 'q'],
    ...['exit\r', 'exit\r', 'exit\r'],
  ],
  progress: ['sh progress.sh'],
};

async function record(folder: string, command: string, keys: string[]): Promise<Buffer> {
  const { cols, rows } = RECORDED_SIZE;
  // Text before and after shows that leaving a full-screen program brings the shell's text back.
  const session = `stty cols ${cols} rows ${rows}; head -30 sample.c; ${command}; echo done`;
  const child = spawn('script', ['--quiet', '--command', session, '/dev/null'], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, HTOPRC: 'htoprc', TERM: 'xterm-256color', LANG: 'C.UTF-8' },
  });
  const output: Buffer[] = [];
  child.stdout.on('data', (bytes: Buffer) => output.push(bytes));
  const closed = once(child, 'close');
  await sleep(START_PAUSE_MS);
  for (const key of keys) {
    child.stdin.write(key);
    await sleep(TYPING_PAUSE_MS);
  }
  await closed;
  return Buffer.concat(output);
}

const folder = mkdtempSync(join(tmpdir(), 'record-'));
const files = { 'sample.c': SAMPLE, 'progress.sh': PROGRESS, 'tmux.conf': TMUX_SETTINGS, htoprc: HTOP_SETTINGS };
for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
for (const [name, [command, ...keys]] of Object.entries(SESSIONS)) {
  writeFileSync(recordingPath(name), await record(folder, command, keys));
}
rmSync(folder, { recursive: true });
