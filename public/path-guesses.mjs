// What in a line of output might be a path. Only its machine can say which are.

/** @typedef {{ start: number, end: number, path: string, line?: number }} Guess */

/** As in `:12`, `:12:5` and `(12,5)`. */
const PLACE = String.raw`(?::(?<line>\d+)(?::\d+)?|\((?<row>\d+),\s?\d+\))?`;
const withPlace = (/** @type {string} */ path) => new RegExp(path + PLACE, 'gu');

/** The likelier to be whole come first. */
const FORMS = [
  /(?<=File )"(?<path>[^"]+)", line (?<line>\d+)/gu,
  withPlace(String.raw`(?<![\p{L}\p{N}])["'\x60‘“](?<path>[^"'\x60’”]+)["'’”\x60]`),
  // All of a line, as from `find` or `grep -n`, and all between spaces, as in `app/(shop)/[id].tsx`.
  withPlace(String.raw`(?<=^\s*)(?<path>[^\s:][^:]*[^\s:])`),
  withPlace(String.raw`(?<path>[^\s:]+)`),
  withPlace(String.raw`(?<path>(?:\\.|[^\s"'\x60‘’“”<>|()[\]{},;=:*])+)`),
];

/** @param {string} output @returns {Guess[]} */
export function guessPaths(output) {
  const text = output.replace(/\b[a-z]+:\/\/\S+/gi, (address) => (address.startsWith('file:///') ? `       ${address.slice(7)}` : ' '.repeat(address.length)));
  const guesses = FORMS.flatMap((form) => [...text.matchAll(form)]).flatMap(({ 0: whole, index: start, groups = {} }) => {
    const line = Number(groups.line ?? groups.row) || undefined;
    const guess = { start, end: start + whole.length, path: groups.path, line };
    const stops = /[.!?]+$/.exec(whole)?.[0].length ?? 0;
    const inSentence = { ...guess, end: guess.end - stops, path: guess.path.slice(0, guess.path.length - stops) };
    // A shell escapes spaces, and Git puts a letter in front.
    return [guess, inSentence, { ...guess, path: guess.path.replace(/\\(.)/g, '$1') }, { ...guess, path: guess.path.replace(/^[ab]\//, '') }];
  });
  const seen = new Set();
  return guesses.filter(({ start, path }) => /[\p{L}\p{N}]/u.test(path) && path.length < 1024 && !seen.has(`${start} ${path}`) && seen.add(`${start} ${path}`));
}
