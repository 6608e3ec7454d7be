import { MODEL_KEY } from '../model.ts';
import { installed, NPM_CI_OPTIONAL, type RealAgent } from './agent.ts';

export const claude: RealAgent = {
  name: 'Claude Code',
  programs: {
    'claude-agent-acp': installed('optional-agents/node_modules/.bin/claude-agent-acp'),
    claude: installed(`optional-agents/node_modules/@anthropic-ai/claude-agent-sdk-linux-${process.arch}/claude`),
  },
  install: NPM_CI_OPTIONAL,
  variables: (model) => ({
    ANTHROPIC_API_KEY: MODEL_KEY,
    ANTHROPIC_BASE_URL: model.origin,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
    // Or the model would have to search for our tools first.
    ENABLE_TOOL_SEARCH: 'false',
  }),
  // Left alone, it starts in a mode where a model answers permissions.
  files: () => ({ '.claude/settings.json': JSON.stringify({ permissions: { defaultMode: 'default' } }) }),

  callTool: (server, tool, input) => ({ call: `mcp__${server}__${tool}`, input }),
  runCommand: (command) => ({ call: 'Bash', input: { command, description: 'Run it' } }),
  // It edits only what it has read.
  editFile: (file_path, old_string, new_string) => [
    { call: 'Read', input: { file_path } },
    { call: 'Edit', input: { file_path, old_string, new_string } },
  ],
  ask(question, choices) {
    const options = choices.map((label) => ({ label, description: `Choose ${label}` }));
    return { call: 'AskUserQuestion', input: { questions: [{ question, header: 'Choice', multiSelect: false, options }] } };
  },
};
