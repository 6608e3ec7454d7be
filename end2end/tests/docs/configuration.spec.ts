// docs/configuration.md must list all that `--help` and the source have, and nothing else.
import { execFileSync } from 'node:child_process';
import { expect, test } from '@playwright/test';
import { findAll, rustSource } from '../../soak/surface.ts';
import { BINARY } from '../../support/program.ts';
import { byName, codeIn, readPage, rowsUnder } from './page.ts';

const page = readPage('configuration.md');

const help = (...command: string[]) => execFileSync(BINARY, [...command, '--help'], { encoding: 'utf8', env: {} });

function flags(...command: string[]) {
  // A flag's description is on its own line, or on the next if the list is wide.
  return findAll(help(...command), /^ +(?:-\w, )?(--[\w-]+)(?: <(\S+)>)?\s+(.*)/gm).map(([name, value, description]) => ({
    name,
    usage: value ? `${name} ${value}` : name,
    variable: /\[env: (\w+)/.exec(description)?.[1],
    // A default before the variable is prose, which the page may word differently.
    default: /\[env: .*\[default: (.*?)\]/.exec(description)?.[1],
  }));
}

function secrets(): string[] {
  const names = findAll(rustSource('server/src') + rustSource('server/host/src'), /const \w+: &str = "([A-Z_]+_(?:SECRET|TOKEN|KEY))"|\bsecret\("(\w+)"\)/g);
  return names.map(([constant, literal]) => constant ?? literal);
}

test('flags, with their values and defaults', () => {
  const defaults = byName(rowsUnder(page, 'Flag', 'Default'), (cell) => cell.replaceAll('`', ''));
  expect(defaults).toEqual(Object.fromEntries(flags().map((flag) => [flag.usage, flag.default ?? expect.not.stringMatching(/^\d+$/)])));
});

test('secrets and variables', () => {
  expect(new Set(rowsUnder(page, 'Variable').flatMap(([cell]) => codeIn(cell)))).toEqual(new Set(secrets()));

  // The page gives a rule in place of a list.
  const settings = flags('host').filter(({ name }) => name !== '--help');
  const variables = settings.map(({ name }) => `NEURAL_LABS_${name.slice(2).replaceAll('-', '_').toUpperCase()}`);
  expect(settings.map(({ variable }) => variable)).toEqual(variables);
  const real = [...variables, ...secrets().flatMap((name) => [name, `${name}_FILE`])];
  expect(findAll(page, /(NEURAL_LABS_[A-Z_]+)/g).flat().filter((name) => !real.includes(name))).toEqual([]);
});

test('the variables that shells inherit', () => {
  const [[allowed]] = findAll(rustSource('server/host/src/shell'), /const ALLOWED: .* = \[([^\]]*)\]/g);
  const [, inherited] = rowsUnder(page, 'Source', 'Variables').find(([source]) => source === 'Inherited') ?? [];
  expect(new Set(codeIn(inherited ?? '').filter((name) => /^\w+$/.test(name)))).toEqual(new Set(findAll(allowed, /"(\w+)"/g).flat()));
});

test('commands, with their arguments', () => {
  const shared = flags().map(({ name }) => name);
  const commands = findAll(help().split('Commands:')[1].split('Options:')[0], /^ {2}(\w+)/gm).flat();
  const usages = commands.filter((name) => name !== 'help').map((name) => {
    const [[positionals]] = findAll(help(name), /^Usage: \S+ \w+(?: \[OPTIONS\])?(.*)/gm);
    const own = flags(name).filter((flag) => !shared.includes(flag.name)).filter(({ name }) => !positionals.includes(name)).map(({ usage }) => ` [${usage}]`);
    return `neural-terminal ${name}${positionals.replace(/[<>]/g, '')}${own.join('')}`;
  });
  expect(new Set(rowsUnder(page, 'Command').flatMap(([cell]) => codeIn(cell)))).toEqual(new Set(usages));
});
