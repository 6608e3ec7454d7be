// What happens to a terminal, as a list that can be cut, replayed and printed.
export interface Size {
  cols: number;
  rows: number;
}

/** Output, or a resize. */
export type Step = Buffer | Size;

export interface Stream {
  size: Size;
  steps: Step[];
}

export function stream(cols: number, rows: number, ...steps: (string | Step)[]): Stream {
  const encoded = steps.map((step) => (typeof step === 'string' ? Buffer.from(step) : step));
  return { size: { cols, rows }, steps: encoded };
}

/** A cut is a position in a stream, where each byte and each resize counts as one. */
export function lengthOf(steps: Step[]): number {
  return steps.reduce((sum, step) => sum + (Buffer.isBuffer(step) ? step.length : 1), 0);
}

export function slice(steps: Step[], from: number, to = Infinity): Step[] {
  const kept: Step[] = [];
  let start = 0;
  for (const step of steps) {
    const end = start + lengthOf([step]);
    if (end > from && start < to) {
      kept.push(Buffer.isBuffer(step) ? step.subarray(Math.max(from - start, 0), to - start) : step);
    }
    start = end;
  }
  return kept;
}

/** Joins neighbouring output, as a PTY would. */
export function joined(steps: Step[]): Step[] {
  const groups: (Buffer[] | Size)[] = [];
  for (const step of steps) {
    const last = groups.at(-1);
    if (!Buffer.isBuffer(step)) groups.push(step);
    else if (Array.isArray(last)) last.push(step);
    else groups.push([step]);
  }
  return groups.map((group) => (Array.isArray(group) ? Buffer.concat(group) : group));
}

export function describe({ size, steps }: Stream): string {
  const parts = joined(steps).map((step) => {
    if (!Buffer.isBuffer(step)) return `{ cols: ${step.cols}, rows: ${step.rows} }`;
    const isText = Buffer.from(step.toString()).equals(step);
    if (!isText) return `Buffer.from('${step.toString('hex')}', 'hex')`;
    const escape = (character: string) => `\\u{${character.codePointAt(0)?.toString(16)}}`;
    return `'${step.toString().replace(/[^ -~]|['\\]/gu, escape).replaceAll('\\u{1b}', '\\x1b')}'`;
  });
  return `stream(${[size.cols, size.rows, ...parts].join(', ')})`;
}
