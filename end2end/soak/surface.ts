// The server's interface, read from its source, so that neither the noise nor the docs can miss a new part of it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export interface Field {
  name: string;
  /** Without its `Option`. */
  type: string;
  isOptional: boolean;
}

/** The Rust files under a folder, without comments or tests. */
export function rustSource(folder: string, ending = '.rs'): string {
  const names = readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith(ending));
  const texts = names.sort().map((name) => readFileSync(join(ROOT, folder, name), 'utf8'));
  return texts.map((text) => text.split(/#\[cfg\(test\)\]\s*mod tests \{/)[0].replace(/^\s*\/\/.*\n/gm, '')).join('\n');
}

/** Each match's groups. Finding nothing is an error, since it means that the pattern is out of date. */
export function findAll(text: string, pattern: RegExp): string[][] {
  const matches = [...text.matchAll(pattern)].map((match) => match.slice(1));
  if (matches.length === 0) throw new Error(`Nothing matches ${pattern}`);
  return matches;
}

const PROTOCOL = rustSource('app/protocol/src');

const snakeCase = (name: string) => name.replace(/\B[A-Z]/g, '_$&').toLowerCase();

/** The body of a struct or enum in the protocol, which nests braces once at most. */
function definition(kind: string, name: string): string {
  return new RegExp(`pub ${kind} ${name} \\{((?:[^{}]|\\{[^{}]*\\})*)\\}`).exec(PROTOCOL)?.[1] ?? '';
}

function fields(declarations: string): Field[] {
  return [...declarations.matchAll(/((?:#\[[^\]]*\]\s*)*)(?:pub )?(\w+): ([\w:<>]+)/g)].flatMap(([, attributes, name, type]) => {
    if (attributes.includes('flatten')) return fieldsOf(type);
    const inner = /^Option<(.*)>$/.exec(type)?.[1];
    return [{ name, type: inner ?? type, isOptional: inner !== undefined || attributes.includes('default') }];
  });
}

function fieldsOf(type: string): Field[] {
  return fields(definition('struct', type.replace(/.*::/, '')));
}

/** An enum's variants by their names on the wire, with their fields. Empty if the protocol has no such enum. */
export function variants(name: string): Map<string, Field[]> {
  const renamed = definition('enum', name).replace(/#\[serde\(rename = "(\w)(\w*)"\)\]\s*\w+/g, (_, first: string, rest: string) => first.toUpperCase() + rest);
  const found = renamed.matchAll(/([A-Z]\w*)(?:\((.*)\)| \{([^}]*)\})?,/gm);
  const known = [...found].filter(([, variant]) => variant !== 'Unknown');
  return new Map(known.map(([, variant, wrapped, own]) => [snakeCase(variant), wrapped ? fieldsOf(wrapped) : fields(own ?? '')]));
}

/** What a client may send, on either socket. */
export function clientMessages(): Map<string, Field[]> {
  return new Map([...variants('ClientMessage'), ...variants('PageRequest')]);
}

/** By name, such as `terminals/list`, with their arguments. */
export function serverFunctions(): Map<string, Field[]> {
  const found = findAll(rustSource('app/api/src'), /#\[server\([^\]]*?endpoint = "([^"]+)"[^]*?async fn \w+\(([^]*?)\) -> /g);
  return new Map(found.map(([name, parameters]) => [name, fields(parameters)]));
}

/** The router's paths, with `*` for each parameter. */
export function routes(): string[] {
  return findAll(rustSource('server/src/web'), /\.route\(\s*(?:"([^"]+)"|(?:(\w+)::)*(\w+))/g).map(([literal, module, constant]) => {
    const source = () => (module ? rustSource('server/src', `${module}.rs`) + rustSource('server/host/src', `${module}.rs`) : PROTOCOL + rustSource('server/src'));
    const path = literal ?? findAll(source(), new RegExp(`const ${constant}: &str = "(/.*)"`, 'g'))[0][0];
    return path.replace(/\{.*?\}/g, '*');
  });
}
