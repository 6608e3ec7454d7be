// docs/api.md must list all that the source has, and nothing else.
import { expect, test } from '@playwright/test';
import { clientMessages, findAll, routes, rustSource, serverFunctions, variants, type Field } from '../../soak/surface.ts';
import { byName, codeIn, readPage, rowsUnder } from './page.ts';

const page = readPage('api.md');

/** Only what a client sends marks its optional fields. */
function fieldNames(things: Iterable<[string, Field[]]>, optionalMark = ''): Record<string, string[]> {
  const names = (fields: Field[]) => fields.map(({ name, isOptional }) => name + (isOptional ? optionalMark : '')).sort();
  return Object.fromEntries([...things].map(([name, fields]) => [name, names(fields)]));
}

const documented = (...headings: string[]) => byName(rowsUnder(page, ...headings), (cell) => codeIn(cell).sort());

test('server functions, with their arguments', () => {
  const functions = [...serverFunctions()];
  const isTool = ([name]: [string, Field[]]) => name.startsWith('agent/');
  expect(documented('Name', 'Arguments')).toEqual(fieldNames(functions.filter((entry) => !isTool(entry)), '?'));
  const tools = findAll(readPage('agents.md'), /^#+ `([a-z_]+)`$/gm).map(([name]) => `agent/${name}`);
  expect(new Set(tools)).toEqual(new Set(functions.filter(isTool).map(([name]) => name)));
});

test('routes', () => {
  const paths = rowsUnder(page, 'Route').flatMap(([cell]) => codeIn(cell));
  const patterns = paths.map((path) => path.replace(/^[A-Z]+ |\?.*/g, '').replace(/[A-Z]+/g, '*'));
  // The router takes all of /api/, so that any unknown function gets a JSON error.
  expect(new Set(patterns)).toEqual(new Set(routes().map((route) => (route === '/api/*' ? '/api/v1/*' : route))));
});

test('socket messages, events and chat rows, with their fields', () => {
  expect(documented('Client message')).toEqual(fieldNames(clientMessages(), '?'));
  expect(documented('Server message')).toEqual(fieldNames(variants('ServerMessage')));
  expect(Object.keys(documented('Event')).sort()).toEqual([...variants('PageEvent').keys()].sort());
  expect(documented('Row kind')).toEqual(fieldNames(variants('Body')));
  expect(documented('Change')).toEqual(fieldNames(variants('Change')));
});

test('error codes, with their statuses', () => {
  const statuses = byName(rowsUnder(page, 'Code', 'Status'), (cell) => cell);
  expect(Object.keys(statuses).sort()).toEqual([...variants('ErrorCode').keys()].sort());
  const arms = findAll(rustSource('app/protocol/src'), /((?:Self::\w+[ |]*)+)=> (\d{3}),/g);
  for (const [code, status] of Object.entries(statuses).filter(([, status]) => /^\d+$/.test(status))) {
    const variant = new RegExp(`::${code.replaceAll('_', '')}\\b`, 'i');
    expect(status, code).toBe(arms.find(([names]) => variant.test(names))?.[1]);
  }
});

test('close codes', () => {
  const source = rustSource('app/protocol/src') + rustSource('server/src');
  const codes = findAll(source, /(?:: u16 = |(?:Self|Close)::new\()([14]\d{3})\b/g).flat();
  expect(new Set(rowsUnder(page, 'Code', 'Socket').map(([code]) => code))).toEqual(new Set(codes));
});

test('metrics, which docs/deployment.md lists', () => {
  const registered = findAll(rustSource('server/src'), /\.register\(\s*"(\w+)"/g).flat();
  const listed = rowsUnder(readPage('deployment.md'), 'Metric').flatMap(([cell]) => codeIn(cell));
  expect(new Set(listed.map((name) => name.replace(/^neural_terminal_|_total.*/g, '')))).toEqual(new Set(registered));
});
