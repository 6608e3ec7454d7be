// What a part found, and its Markdown.

export interface Finding {
  label: string;
  result: string;
  /** Left out for a figure that is only reported. */
  target?: string;
  isMissed?: boolean;
}

const DIGITS = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });
const PROBLEMS_SHOWN = 3;

export function figure(label: string, value: number, unit = ''): Finding {
  return { label, result: `${DIGITS.format(value)} ${unit}`.trim() };
}

export function atMost(label: string, value: number, limit: number, unit = ''): Finding {
  return { ...figure(label, value, unit), target: `at most ${figure('', limit, unit).result}`, isMissed: !(value <= limit) };
}

export function none(label: string, problems: string[]): Finding {
  const examples = problems.length > 0 ? `: ${problems.slice(0, PROBLEMS_SHOWN).join('; ')}` : '';
  return { label, result: `${problems.length}${examples}`, target: 'none', isMissed: problems.length > 0 };
}

export const misses = (findings: Finding[]) => findings.filter((finding) => finding.isMissed);

export function markdown(title: string, findings: Finding[]): string {
  const rows = findings.map(({ label, result, target, isMissed }) => {
    const verdict = isMissed ? 'MISSED' : target ? 'met' : '';
    return [label, result.replace(/[|\n]/g, ' '), target ?? '', verdict];
  });
  const heading = [title, 'Result', 'Target', 'Verdict'];
  return [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
