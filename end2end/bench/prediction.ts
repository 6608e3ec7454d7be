// How many keys show at once over a long round trip, and how many of the guesses behind that are wrong.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withChromium } from './chromium.ts';
import type { Measure } from './measure.ts';
import { behindLink } from './ours.ts';
import { recordScreen, type Guess, type Moment, type Place, type ScreenRecord } from './screen-record.ts';
import { Typist, ZSH_PROMPT, type Key } from './typing.ts';

const ROUND_TRIP_MS = 300;
const AT_ONCE_MS = 50;
/** A guess that the buffer has not borne out by then is wrong. */
const PROOF_MS = 1500;

const guessAt = (guesses: Guess[], { row, col }: Place) =>
  guesses.filter((guess) => guess.row === row).map((guess) => guess.cells[col - guess.col]).findLast(Boolean);

/** The whole line must be right, with its cursor, and with nothing left behind by a Backspace. */
function showsEffect({ guesses, rows, cursor }: Moment, { name, line }: Key): boolean {
  if (!line) return false;
  const { row } = line;
  const top = guesses.at(-1);
  const shownCursor = top ? { row: top.row, col: top.cursor } : cursor;
  if (shownCursor.row !== row || shownCursor.col !== line.col + line.cursor) return false;
  const wanted = name === 'Backspace' ? `${line.text} ` : line.text;
  return [...wanted].every((char, index) => {
    const col = line.col + index;
    return (guessAt(guesses, { row, col }) ?? rows[row]?.[col]) === char;
  });
}

/** What a key added to the overlay. */
interface Claim {
  at: number;
  row: number;
  cells: { col: number; char: string }[];
  cursor?: number;
}

function claimsOf({ at, guesses }: Moment, earlier: Guess[], { name, line }: Key): Claim[] {
  const lineEnd = line ? line.col + line.text.length + Number(name === 'Backspace') : 0;
  return guesses
    .map(({ row, col: first, cells, cursor }) => ({
      at,
      row,
      // Past the line's end, the overlay only holds the cursor and covers what was there.
      cells: cells
        .map((char, index) => ({ col: first + index, char }))
        .filter(({ col, char }) => col < Math.max(cursor, lineEnd) && guessAt(earlier, { row, col }) !== char),
      cursor: line && earlier.at(-1)?.cursor !== cursor ? cursor : undefined,
    }))
    .filter(({ cells, cursor }) => cells.length > 0 || cursor !== undefined);
}

function comesTrue({ at: drawnAt, row, cells, cursor }: Claim, { line }: Key, moments: Moment[]): boolean {
  // The script says where the cursor belongs: the buffer's could pass a wrong place for another key.
  if (line && cursor !== undefined && (row !== line.row || cursor !== line.col + line.cursor)) return false;
  return moments.some(
    ({ at, rows }) => at >= drawnAt && at <= drawnAt + PROOF_MS && cells.every(({ col, char }) => rows[row]?.[col] === char),
  );
}

function judge(keys: Key[], { keysAt, moments }: ScreenRecord) {
  if (keysAt.length !== keys.length) throw new Error(`The page saw ${keysAt.length} of ${keys.length} keys`);
  return keys.map((key, index) => {
    const [pressedAt, nextAt = Infinity] = keysAt.slice(index);
    const claims = moments.flatMap((moment, order) =>
      moment.at >= pressedAt && moment.at < nextAt ? claimsOf(moment, moments[order - 1]?.guesses ?? [], key) : [],
    );
    return {
      shown: moments.some((moment) => moment.at >= pressedAt && moment.at <= pressedAt + AT_ONCE_MS && showsEffect(moment, key)),
      guessed: claims.length > 0,
      wrong: !claims.every((claim) => comesTrue(claim, key, moments)),
    };
  });
}

export const prediction: Measure = ({ quick }) =>
  behindLink([], async (ours, link) => {
    link.shape({ roundTripMs: ROUND_TRIP_MS });
    const outcomes = await withChromium((pages) =>
      pages.blank(ours, async (page, url) => {
        await page.load(url, ZSH_PROMPT);
        await page.page.evaluate(recordScreen);
        const typist = new Typist(page);
        const expected = await typist.work(quick);
        const saved = readFileSync(join(ours.person.server.workspace, 'notes', 'todo.txt'), 'utf8');
        if (saved !== expected) throw new Error(`The keys did not do what the script expects. Vim saved:\n${saved}`);
        return judge(typist.keys, await page.page.evaluate(() => window.screenRecord));
      }),
    );
    const [shown, guessed, wrong] = (['shown', 'guessed', 'wrong'] as const).map((what) => outcomes.filter((key) => key[what]).length);
    return [
      {
        label: `Keys shown within ${AT_ONCE_MS} ms over a ${ROUND_TRIP_MS} ms round trip, in Zsh and Vim`,
        unit: '%',
        ours: (100 * shown) / outcomes.length,
        ttyd: 'cannot',
        target: { atLeast: 80 },
        note: `${shown} of ${outcomes.length} keys, Enter and Escape included`,
      },
      {
        label: 'Guesses that were wrong',
        unit: '%',
        ours: guessed > 0 ? (100 * wrong) / guessed : 'no guesses',
        target: { under: 1 },
        note: `${wrong} of ${guessed}`,
      },
    ];
  });
