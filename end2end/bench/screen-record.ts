// A record, kept inside the page, of each key and of each change to the buffer and the guesses over it.

export interface Place {
  row: number;
  col: number;
}

/** One `.predicted` element. */
export interface Guess extends Place {
  cells: string[];
  cursor: number;
}

export interface Moment {
  at: number;
  cursor: Place;
  /** The buffer's cells, for the rows near the typing. Zsh's suggestion counts as blank. */
  rows: Record<number, string[]>;
  guesses: Guess[];
}

export interface ScreenRecord {
  keysAt: number[];
  moments: Moment[];
}

declare global {
  interface Window {
    screenRecord: ScreenRecord;
  }
}

/** Runs in the page, so it can use nothing from outside itself. */
export function recordScreen(): void {
  const SUGGESTION_COLOUR = 8;
  const terminal = window.shownTerminal!;
  const record: ScreenRecord = { keysAt: [], moments: [] };
  let guessedRows: number[] = [];
  let last = '';

  const cellsOf = (row: number) => {
    const line = terminal.buffer.active.getLine(row);
    return Array.from({ length: terminal.cols }, (_, col) => {
      const cell = line?.getCell(col);
      return (cell?.isFgPalette() && cell.getFgColor() === SUGGESTION_COLOUR ? '' : cell?.getChars()) || ' ';
    });
  };

  const look = () => {
    const guesses = [...document.querySelectorAll<HTMLElement>('.predicted')]
      .filter((element) => element.checkVisibility({ visibilityProperty: true }))
      .map(({ dataset, textContent }) => ({
        row: Number(dataset.row),
        col: Number(dataset.col),
        cursor: Number(dataset.cursor),
        cells: [...textContent.replaceAll('\xa0', ' ')],
      }));
    const at = performance.now();
    if (guesses.length > 0) guessedRows = guesses.map(({ row }) => row);
    const { baseY, cursorY, cursorX } = terminal.buffer.active;
    const cursor = { row: baseY + cursorY, col: cursorX };
    const rows = Object.fromEntries([...new Set([cursor.row, ...guessedRows])].map((row) => [row, cellsOf(row)]));
    const state = JSON.stringify([cursor, rows, guesses, record.keysAt.length]);
    if (state !== last) record.moments.push({ at, cursor, rows, guesses });
    last = state;
  };

  window.screenRecord = record;
  // An event's own time includes its wait for a busy page.
  window.addEventListener('keydown', (event) => record.keysAt.push(event.timeStamp), { capture: true });
  // In a microtask, so that the page has matched its guesses to the same output.
  terminal.onWriteParsed(() => queueMicrotask(look));
  new MutationObserver(look).observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
}
