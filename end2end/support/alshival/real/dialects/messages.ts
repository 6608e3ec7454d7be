// Anthropic's Messages, for Claude Code.
import { randomUUID } from 'node:crypto';
import { textOf, TOKENS, wordsOf, type Answer, type Content, type Dialect } from './dialect.ts';

interface Message {
  role: string;
  content: string | { type: string; text?: string; content?: Content }[];
}

interface Request {
  messages: Message[];
  tools?: { name: string }[];
}

const ERRORS: Record<number, string> = { 400: 'invalid_request_error', 401: 'authentication_error', 429: 'rate_limit_error' };

/** Results come inside a user's message. */
function split({ role, content }: Message) {
  const results = Array.isArray(content) ? content.filter(({ type }) => type === 'tool_result') : [];
  const text = textOf(content);
  return [...results.map((result) => ({ role: 'tool', text: textOf(result.content) })), ...(text ? [{ role, text }] : [])];
}

/** Each block's beginning, and its deltas. */
function blocksOf(answer: Answer): [object, object[]][] {
  const block: [object, object[]] =
    'say' in answer
      ? [{ type: 'text', text: '' }, wordsOf(answer.say).map((text) => ({ type: 'text_delta', text }))]
      : [
          { type: 'tool_use', id: `toolu_${randomUUID()}`, name: answer.call, input: {} },
          [{ type: 'input_json_delta', partial_json: JSON.stringify(answer.input) }],
        ];
  if (!answer.thought) return [block];
  return [[{ type: 'thinking', thinking: '', signature: '' }, [{ type: 'thinking_delta', thinking: answer.thought }]], block];
}

export const messages: Dialect<Request> = {
  path: /^\/v1\/messages$/,
  read: (request) => ({ messages: request.messages.flatMap(split), tools: request.tools?.map(({ name }) => name) ?? [] }),
  stream(answer) {
    const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output };
    return [
      { type: 'message_start', message: { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage } },
      ...blocksOf(answer).flatMap(([content_block, deltas], index) => [
        { type: 'content_block_start', index, content_block },
        ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: 'say' in answer ? 'end_turn' : 'tool_use' }, usage },
      { type: 'message_stop' },
    ];
  },
  error: (status, message) => ({ type: 'error', error: { type: ERRORS[status] ?? 'api_error', message } }),
};
