// Google's generateContent, for Gemini CLI.
import { textOf, TOKENS, wordsOf, type Dialect } from './dialect.ts';

interface Turn {
  role: string;
  parts: { text?: string; functionResponse?: { response: { output?: string; error?: string } } }[];
}

interface Request {
  contents: Turn[];
  tools?: { functionDeclarations?: { name: string }[] }[];
}

const ERRORS: Record<number, string> = { 400: 'INVALID_ARGUMENT', 401: 'UNAUTHENTICATED', 429: 'RESOURCE_EXHAUSTED' };

/** Results come inside a user's turn. */
function split({ role, parts }: Turn) {
  const results = parts.flatMap(({ functionResponse }) => functionResponse?.response ?? []);
  const text = textOf(parts);
  return [
    ...results.map(({ output, error }) => ({ role: 'tool', text: output ?? error ?? '' })),
    ...(text ? [{ role: role === 'model' ? 'assistant' : role, text }] : []),
  ];
}

export const generateContent: Dialect<Request> = {
  path: /^\/v1beta\/models\/[^/]+:streamGenerateContent$/,
  read: ({ contents, tools = [] }) => ({
    messages: contents.flatMap(split),
    tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
  }),
  stream(answer) {
    const parts = [
      ...(answer.thought ? [{ text: answer.thought, thought: true }] : []),
      ...('say' in answer ? wordsOf(answer.say).map((text) => ({ text })) : [{ functionCall: { name: answer.call, args: answer.input } }]),
    ];
    const usageMetadata = { promptTokenCount: TOKENS.input, candidatesTokenCount: TOKENS.output, totalTokenCount: TOKENS.input + TOKENS.output };
    return parts.map((part, index) => ({
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason: index === parts.length - 1 ? 'STOP' : undefined }],
      usageMetadata,
    }));
  },
  error: (code, message) => ({ error: { code, message, status: ERRORS[code] ?? 'INTERNAL' } }),
};
