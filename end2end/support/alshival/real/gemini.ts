import { MODEL_KEY } from '../model.ts';
import { installed, NPM_CI_OPTIONAL, type RealAgent } from './agent.ts';

export const gemini: RealAgent = {
  name: 'Gemini CLI',
  programs: { gemini: installed('optional-agents/node_modules/.bin/gemini') },
  install: NPM_CI_OPTIONAL,
  variables: (model) => ({
    GEMINI_API_KEY: MODEL_KEY,
    GOOGLE_GEMINI_BASE_URL: model.origin,
    // Or it would first ask a model which model to use.
    GEMINI_MODEL: 'gemini-2.5-pro',
    // It starts no MCP server in a folder that it does not trust.
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
  }),
  files: () => ({
    '.gemini/settings.json': JSON.stringify({
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      security: { auth: { selectedType: 'gemini-api-key' } },
    }),
  }),

  callTool: (server, tool, input) => ({ call: `mcp_${server}_${tool}`, input }),
  runCommand: (command) => ({ call: 'run_shell_command', input: { command, description: 'Run it' } }),
  editFile: (file_path, old_string, new_string) => [{ call: 'replace', input: { file_path, old_string, new_string, instruction: 'Change it' } }],
};
