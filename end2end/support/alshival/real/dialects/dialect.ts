// What a script sees and decides, whichever vendor's protocol carries it.

export interface Conversation {
  /** A tool's result has the role `tool`. */
  messages: { role: string; text: string }[];
  tools: string[];
}

/** `input` is a string only for a tool that takes free text. */
export type Answer = ({ say: string } | { call: string; input: object | string }) & { thought?: string };

/** An HTTP error. Without a body, it gets the vendor's usual one. */
export interface Refusal {
  status: number;
  body?: object;
}

export type Move = Answer | Refusal;

export interface Dialect<Request = never> {
  path: RegExp;
  read(request: Request): Conversation;
  /** The data of each server-sent event. One that has a `type` is also named after it. */
  stream(answer: Answer): (object | string)[];
  error(status: number, message: string): object;
}

export const TOKENS = { input: 1200, output: 30 };

export type Content = string | { text?: string }[] | null | undefined;

export function textOf(content: Content): string {
  return Array.isArray(content) ? content.flatMap(({ text }) => text ?? []).join('\n') : (content ?? '');
}

/** A reply arrives in pieces, as a real one does. */
export function wordsOf(text: string): string[] {
  return text.split(/(?<= )/);
}
