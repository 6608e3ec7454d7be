// Judges figures against their targets, and prints them as Markdown.

export type Unit = 'ms' | 'KB' | 'KiB' | 'MiB' | '%';

/** A limit in the row's unit, or as a multiple of ttyd's figure, or as a margin over it. */
export type Target = { atMost: number } | { under: number } | { timesTtyd: number } | { overTtyd: number };

export interface Row {
  label: string;
  unit: Unit;
  /** Left out when the measure was skipped. */
  ours?: number;
  /** Text says why there is no figure. */
  ttyd?: number | string;
  target: Target;
  note?: string;
}

export function verdict({ ours, ttyd, target }: Row): 'met' | 'MISSED' | 'skipped' {
  if (ours === undefined) return 'skipped';
  if ('under' in target) return ours < target.under ? 'met' : 'MISSED';
  if ('overTtyd' in target) return ours <= Number(ttyd) + target.overTtyd ? 'met' : 'MISSED';
  const limit = 'atMost' in target ? target.atMost : target.timesTtyd * Number(ttyd);
  return ours <= limit ? 'met' : 'MISSED';
}

const DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

export function quantity(value: number, unit: Unit): string {
  if (unit === '%') return `${value.toFixed(1)}%`;
  return unit === 'ms' && value >= 1000 ? `${DIGITS.format(value / 1000)} s` : `${DIGITS.format(value)} ${unit}`;
}

function describeTarget({ target, unit }: Row): string {
  const limit = (value: number) => (unit === '%' ? `${value}%` : quantity(value, unit));
  if ('under' in target) return `under ${limit(target.under)}`;
  if ('atMost' in target) return `at most ${limit(target.atMost)}`;
  if ('overTtyd' in target) return `at most ttyd's plus ${limit(target.overTtyd)}`;
  return target.timesTtyd === 1 ? "at most ttyd's" : `at most ${target.timesTtyd}× ttyd's`;
}

function cells(row: Row): string[] {
  const { label, unit, ours, ttyd } = row;
  const figure = (value: number | string = '') => (typeof value === 'number' ? quantity(value, unit) : value);
  const comparable = ours !== undefined && typeof ttyd === 'number' && ttyd > 0;
  const ratio = comparable ? `${DIGITS.format(ours / ttyd)}×` : '';
  return [label, figure(ours), figure(ttyd), ratio, describeTarget(row), verdict(row)];
}

export function markdown(rows: Row[]): string {
  const heading = ['Measure', 'Neural Terminal', 'ttyd', 'Ours ÷ ttyd', 'Target', 'Result'];
  const table = [heading, heading.map(() => '---'), ...rows.map(cells)].map((line) => `| ${line.join(' | ')} |`);
  const notes = rows.filter((row) => row.note).map((row) => `- ${row.label}: ${row.note}.`);
  return [...table, '', ...notes].join('\n').trimEnd();
}
