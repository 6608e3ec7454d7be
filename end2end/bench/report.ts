// Judges figures against their targets, and prints them as Markdown.

export type Unit = 'ms' | 'KB' | 'KiB' | 'MiB' | '%';

/** A limit in the row's unit, or as a multiple of a peer's figure, or as a margin over it. */
export type Target =
  | { atMost: number }
  | { atLeast: number }
  | { under: number }
  | { timesTtyd: number; timesFasterThanTmux?: number }
  | { overTtyd: number };

/** `over` is where a run was cut off. Text says why there is no figure. */
export type Figure = number | { over: number } | string;

export interface Row {
  label: string;
  unit: Unit;
  /** Left out when the measure was skipped. */
  ours?: Figure;
  ttyd?: Figure;
  /** ttyd in front of tmux. */
  tmux?: Figure;
  zellij?: Figure;
  target?: Target;
  note?: string;
}

/** A peer that was cut off is taken to have finished just then, which can only count against us. */
const atBest = (figure?: Figure) => (typeof figure === 'object' ? figure.over : Number(figure));

function meets(ours: number, target: Target, { ttyd, tmux }: Row): boolean {
  if ('under' in target) return ours < target.under;
  if ('atMost' in target) return ours <= target.atMost;
  if ('atLeast' in target) return ours >= target.atLeast;
  if ('overTtyd' in target) return ours <= atBest(ttyd) + target.overTtyd;
  const { timesTtyd, timesFasterThanTmux } = target;
  return ours <= timesTtyd * atBest(ttyd) && (!timesFasterThanTmux || ours * timesFasterThanTmux <= atBest(tmux));
}

export function verdict(row: Row): 'met' | 'MISSED' | 'skipped' | '' {
  const { ours, target } = row;
  if (ours === undefined) return 'skipped';
  if (!target) return '';
  return typeof ours === 'number' && meets(ours, target, row) ? 'met' : 'MISSED';
}

const DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export function quantity(value: number, unit: Unit): string {
  if (unit === '%') return `${value.toFixed(1)}%`;
  return unit === 'ms' && value >= 1000 ? `${DIGITS.format(value / 1000)} s` : `${DIGITS.format(value)} ${unit}`;
}

function describeTarget({ target, unit }: Row): string {
  if (!target) return '';
  const limit = (value: number) => (unit === '%' ? `${value}%` : quantity(value, unit));
  if ('under' in target) return `under ${limit(target.under)}`;
  if ('atMost' in target) return `at most ${limit(target.atMost)}`;
  if ('atLeast' in target) return `at least ${limit(target.atLeast)}`;
  if ('overTtyd' in target) return `at most ttyd's plus ${limit(target.overTtyd)}`;
  const ofTtyd = target.timesTtyd === 1 ? "at most ttyd's" : `at most ${target.timesTtyd}× ttyd's`;
  return target.timesFasterThanTmux ? `${ofTtyd}, and 1/${target.timesFasterThanTmux} of ttyd with tmux` : ofTtyd;
}

function cells(row: Row): string[] {
  const { label, unit, ours, ttyd, tmux, zellij } = row;
  const figure = (value: Figure = '') => {
    if (typeof value === 'object') return `over ${quantity(value.over, unit)}`;
    return typeof value === 'number' ? quantity(value, unit) : value;
  };
  const comparable = typeof ours === 'number' && typeof ttyd === 'number' && ttyd > 0;
  const ratio = comparable ? `${DIGITS.format(ours / ttyd)}×` : '';
  return [label, ...[ours, ttyd, tmux, zellij].map(figure), ratio, describeTarget(row), verdict(row)];
}

export function markdown(rows: Row[]): string {
  const heading = ['Measure', 'Neural Terminal', 'ttyd', 'ttyd with tmux', 'Zellij', 'Ours ÷ ttyd', 'Target', 'Result'];
  const table = [heading, heading.map(() => '---'), ...rows.map(cells)].map((line) => `| ${line.join(' | ')} |`);
  const notes = rows.filter((row) => row.note).map((row) => `- ${row.label}: ${row.note}.`);
  return [...table, '', ...notes].join('\n').trimEnd();
}
