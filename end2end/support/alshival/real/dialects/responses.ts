// OpenAI's Responses, for Codex. A tool in a namespace is named `namespace.tool`.
import { randomUUID } from 'node:crypto';
import { chatCompletions } from './chat-completions.ts';
import { textOf, TOKENS, wordsOf, type Answer, type Content, type Dialect } from './dialect.ts';

interface Tool {
  name?: string;
  tools?: Tool[];
}

interface Request {
  /** Newer models get their tools as an item here. */
  input: { role?: string; content?: Content; output?: Content; tools?: Tool[] }[];
  tools?: Tool[];
  text?: { format?: object };
}

function namesOf({ name, tools }: Tool): string[] {
  return tools?.map((tool) => `${name}.${tool.name}`) ?? (name ? [name] : []);
}

function itemEvents(begun: object, deltas: object[], rest: object): object[] {
  const item = { id: `item_${randomUUID()}`, ...begun };
  return [
    { type: 'response.output_item.added', item },
    ...deltas.map((delta) => ({ item_id: item.id, ...delta })),
    { type: 'response.output_item.done', item: { ...item, ...rest } },
  ];
}

function thoughtEvents(text: string): object[] {
  const delta = { type: 'response.reasoning_summary_text.delta', summary_index: 0, delta: text };
  return itemEvents({ type: 'reasoning', summary: [] }, [delta], { summary: [{ type: 'summary_text', text }] });
}

function answerEvents(answer: Answer): object[] {
  if ('say' in answer) {
    const deltas = wordsOf(answer.say).map((delta) => ({ type: 'response.output_text.delta', delta }));
    return itemEvents({ type: 'message', role: 'assistant', content: [] }, deltas, { content: [{ type: 'output_text', text: answer.say }] });
  }
  const [name, namespace] = answer.call.split('.').reverse();
  const { input } = answer;
  const call = typeof input === 'string' ? { type: 'custom_tool_call', input } : { type: 'function_call', arguments: JSON.stringify(input) };
  return itemEvents({ ...call, call_id: `call_${randomUUID()}`, name, namespace }, [], {});
}

export const responses: Dialect<Request> = {
  path: /^\/v1\/responses$/,
  read: ({ input, tools = [], text }) => ({
    messages: input
      .filter(({ content, output }) => content ?? output)
      .map(({ role = 'tool', content, output }) => ({ role, text: textOf(content ?? output) })),
    // The request for a title lists tools too, but allows only JSON in reply.
    tools: text?.format ? [] : [...tools, ...input.flatMap((item) => item.tools ?? [])].flatMap(namesOf),
  }),
  stream(answer) {
    const id = `resp_${randomUUID()}`;
    const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output, total_tokens: TOKENS.input + TOKENS.output };
    return [
      { type: 'response.created', response: { id } },
      ...(answer.thought ? thoughtEvents(answer.thought) : []),
      ...answerEvents(answer),
      { type: 'response.completed', response: { id, usage } },
    ];
  },
  error: chatCompletions.error,
};
