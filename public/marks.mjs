// The commands that a shell has marked, as `server/screen/src/marks.rs` keeps them. A snapshot
// brings them in OSC 7733, and from then on the shell's own marks carry them on.

/**
 * @typedef {import('../end2end/support/emulator.ts').Terminal} Terminal
 * @typedef {{ number: number, line: string, folder: string, exit_code?: number, duration_ms?: number }} Command
 * @typedef {Command & { marker: import('../end2end/support/emulator.ts').IMarker, startedAt?: number }} Mark
 */

const MOST_MARKS = 500;
const LINE_CHARS = 200;
/** What a resumed connection brings in this time may have happened long before. */
const CATCHING_UP_MS = 2000;

/** @param {string} field */
function decoded(field) {
  // This takes what is not valid without throwing.
  return new URLSearchParams(`v=${field.replace(/[+&]/g, encodeURIComponent)}`).get('v') ?? '';
}

/** The host takes none that is larger. @param {string} [field] */
function numberIn(field = '') {
  return /^-?\d+$/.test(field) && Math.abs(Number(field)) < 2 ** 31 ? Number(field) : undefined;
}

export class Marks {
  /** @type {Mark[]} Oldest first. */
  #marks = [];
  #count = 0;
  #isRunning = false;
  #folder = '';
  #caughtUpAt = 0;
  /** @type {Mark['marker'] | undefined} Where the last prompt ended. */
  #promptEnd;
  #promptColumn = -1;
  #isAtPrompt = false;
  #terminal;

  /** @param {Terminal} terminal */
  constructor(terminal) {
    this.#terminal = terminal;
    const listen = (/** @type {number} */ code, /** @type {(fields: string[]) => void} */ take) =>
      terminal.parser.registerOscHandler(code, (text) => (take(text.split(';')), false));
    terminal.onResize(() => this.#promptEnd?.dispose());
    listen(133, (fields) => this.#takeShells(fields));
    listen(7733, (fields) => this.#takeSnapshots(fields));
    listen(7, (fields) => (this.#folder = decoded(/^file:\/\/[^/]*(\/.*)/.exec(fields.join(';'))?.[1] ?? '') || this.#folder));
    terminal.parser.registerEscHandler({ final: 'c' }, () => (this.#forget(() => true), false));
  }

  /** Call it when a connection resumes. */
  catchUp() {
    this.#caughtUpAt = Date.now() + CATCHING_UP_MS;
  }

  /** @param {number} number @param {number} duration_ms */
  setDuration(number, duration_ms) {
    for (const mark of this.#marks) if (mark.number === number) mark.duration_ms = duration_ms;
  }

  /**
   * At the shell's prompt, how many commands have run, and the column where it ends on this row. Each is otherwise -1.
   * @param {number} row
   */
  prompt(row) {
    if (!this.#isAtPrompt || this.#isRunning || this.#isCovered()) return [-1, -1];
    return [this.#count, this.#promptEnd?.line === row ? this.#promptColumn : -1];
  }

  /** From the top, each with its row of the buffer. The latest whose row has gone comes first, at -1: its output may remain. */
  all() {
    if (this.#isCovered()) return [];
    const lost = this.#marks.findLast(({ marker }) => marker.isDisposed);
    const kept = this.#marks.filter((mark) => mark === lost || !mark.marker.isDisposed);
    const described = kept.map(({ number, line, folder, exit_code, duration_ms, marker }) => {
      return { number, line, folder, exit_code, duration_ms, row: marker.line, is_running: this.#isRunning && number === this.#count };
    });
    return described.sort((one, other) => one.row - other.row);
  }

  /**
   * As JSON: those in view, and the one whose output is there. `covered` rows at the top lie under its bar.
   * @param {number} covered
   */
  inView(covered) {
    if (this.#isCovered()) return '';
    const { viewportY, baseY } = this.#terminal.buffer.active;
    const all = this.all().map((mark) => ({ ...mark, row: mark.row - viewportY }));
    const is_scrolled = viewportY < baseY;
    const current = is_scrolled ? (all.findLast(({ row }) => row < covered) ?? this.#beforeAll(all)) : (all.find(({ number }) => number === this.#count) ?? this.#beforeAll([]));
    const marks = all.filter(({ row }) => row >= 0 && row < this.#terminal.rows);
    return JSON.stringify({ marks, current, is_scrolled });
  }

  /**
   * Above the first mark lies the output of the command before it, of which only the host may know.
   * @param {{ number: number }[]} all
   */
  #beforeAll(all) {
    const number = (all[0]?.number ?? this.#count + 1) - 1;
    return number > 0 ? { number, row: -1, line: '', folder: '', is_running: this.#isRunning && number === this.#count } : all[0];
  }

  /**
   * How far to scroll for the command before or after to lie under the bar.
   * @param {boolean} isBack @param {number} covered
   */
  rowsToNext(isBack, covered) {
    const { viewportY, baseY } = this.#terminal.buffer.active;
    const distances = this.all().filter(({ row }) => row >= 0).map(({ row }) => row - (viewportY + covered - 1));
    return isBack ? (distances.findLast((rows) => rows < 0) ?? 0) : (distances.find((rows) => rows > 0) ?? baseY - viewportY);
  }

  /**
   * Where the command that printed a row started, and where it ended. Empty if no mark says.
   * @param {number} row
   */
  foldersOf(row) {
    const all = this.all();
    const own = all.findLastIndex((mark) => mark.row <= row);
    const folders = all.length > 0 ? [all[own]?.folder, all[own + 1]?.folder ?? this.#folder] : [];
    // As in `cd app && make`.
    if (/^\s*(cd|pushd)\s/.test(all[own]?.line ?? '')) folders.reverse();
    return [...new Set(folders.filter(Boolean))];
  }

  /** @param {string[]} fields */
  #takeShells([kind, ...rest]) {
    const now = Date.now() >= this.#caughtUpAt ? Date.now() : undefined;
    if (/^[A-D]$/.test(kind)) this.#isAtPrompt = kind === 'B';
    if (kind === 'B') {
      this.#promptColumn = this.#terminal.buffer.active.cursorX;
      this.#promptEnd?.dispose();
      this.#promptEnd = this.#isCovered() ? undefined : this.#terminal.registerMarker(0);
    } else if (kind === 'C') {
      const line = rest.find((option) => option.startsWith('cmdline_url='))?.slice('cmdline_url='.length);
      this.#isRunning = true;
      this.#keep(this.#rowsUpToEntered(), { number: ++this.#count, line: decoded(line ?? '').slice(0, LINE_CHARS).toWellFormed(), startedAt: now });
    } else if ((kind === 'D' || kind === 'A') && this.#isRunning) {
      this.#isRunning = false;
      const last = this.#marks.findLast(({ number }) => number === this.#count);
      if (!last || kind === 'A') return;
      last.exit_code = numberIn(rest[0]);
      last.duration_ms = now && last.startedAt && Math.max(0, now - last.startedAt);
    }
  }

  /** By a full-screen program. */
  #isCovered() {
    return this.#terminal.buffer.active.type !== 'normal';
  }

  /** From the cursor to the start of the line that Enter has just left. */
  #rowsUpToEntered() {
    const buffer = this.#terminal.buffer.active;
    let row = Math.max(0, buffer.cursorY - Number(buffer.cursorX === 0));
    const prompt = (this.#promptEnd?.line ?? -1) - buffer.baseY;
    if (prompt >= 0 && prompt < row) row = prompt;
    this.#promptEnd?.dispose();
    while (row > 0 && buffer.getLine(buffer.baseY + row)?.isWrapped) row--;
    return buffer.cursorY - row;
  }

  /** @param {string[]} fields */
  #takeSnapshots([kind, ...rest]) {
    if (kind === 'folder' && rest.length === 1) {
      this.#folder = decoded(rest[0]);
    } else if (kind === 'ready') {
      this.#isAtPrompt = true;
    } else if (kind === 'marks' && rest.length === 2) {
      this.#isAtPrompt = false;
      this.#promptEnd?.dispose();
      this.#forget(() => true);
      [this.#count, this.#isRunning, this.#folder] = [numberIn(rest[0]) ?? 0, rest[1] === '1', ''];
    } else if (kind === 'mark' && rest.length === 4) {
      const [number = 0, exit_code, duration_ms] = rest.map(numberIn);
      this.#keep(0, { number, exit_code, duration_ms, line: decoded(rest[3]) });
    }
  }

  /** @param {number} rowsUp @param {Omit<Mark, 'marker' | 'folder'>} command */
  #keep(rowsUp, command) {
    const marker = !this.#isCovered() && this.#terminal.registerMarker(-rowsUp);
    if (!marker) return;
    const oldest = this.#marks.at(-MOST_MARKS);
    this.#forget((mark) => mark === oldest || mark.marker.line === marker.line);
    this.#marks.push({ ...command, folder: this.#folder, marker });
  }

  /** @param {(mark: Mark) => boolean} isGone */
  #forget(isGone) {
    const gone = new Set(this.#marks.filter(isGone));
    for (const { marker } of gone) marker.dispose();
    this.#marks = this.#marks.filter((mark) => !gone.has(mark));
  }
}
