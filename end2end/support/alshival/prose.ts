/** An answer of exactly this many bytes, in paragraphs with a little markup. */
export function prose(bytes: number): string {
  let text = '';
  for (let count = 1; text.length < bytes; count++) {
    text += `Paragraph ${count} has **bold words** and \`some code\`. ${'The rest of it is plain, and goes on for a while. '.repeat(5)}\n\n`;
  }
  return `${text.slice(0, bytes - 1)}.`;
}
