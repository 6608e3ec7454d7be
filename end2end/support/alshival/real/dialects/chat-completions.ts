// OpenAI's chat completions, for opencode.
import { randomUUID } from 'node:crypto';
import { textOf, TOKENS, wordsOf, type Answer, type Content, type Dialect } from './dialect.ts';

interface Request {
  messages: { role: string; content: Content }[];
  tools?: { function: { name: string } }[];
}

function deltasOf(answer: Answer): object[] {
  if ('say' in answer) return wordsOf(answer.say).map((content) => ({ content }));
  const call = { name: answer.call, arguments: JSON.stringify(answer.input) };
  return [{ tool_calls: [{ index: 0, id: `call_${randomUUID()}`, type: 'function', function: call }] }];
}

export const chatCompletions: Dialect<Request> = {
  path: /^\/v1\/chat\/completions$/,
  read: ({ messages, tools = [] }) => ({
    messages: messages.map(({ role, content }) => ({ role, text: textOf(content) })),
    tools: tools.map((tool) => tool.function.name),
  }),
  stream(answer) {
    const deltas = [...(answer.thought ? [{ reasoning_content: answer.thought }] : []), ...deltasOf(answer)];
    const last = { index: 0, delta: {}, finish_reason: 'say' in answer ? 'stop' : 'tool_calls' };
    return [
      ...deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
      { choices: [last], usage: { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output } },
      '[DONE]',
    ];
  },
  error: (status, message) => ({ error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error' } }),
};
