// The real opencode as the server's agent, set up to need no network.
import type { Environment } from '../program.ts';
import { MODEL_KEY, type Model } from './model.ts';
import { installed, NPM_CI, passedOn, type RealAgent } from './real/agent.ts';

const FOLDER = installed(`node_modules/opencode-linux-${process.arch}/bin`);

function offline(model: Model): Environment {
  const provider = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${model.origin}/v1`, apiKey: '{env:MODEL_API_KEY}' },
    models: { model: { tool_call: true } },
  };
  return {
    MODEL_API_KEY: MODEL_KEY,
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { scripted: provider }, enabled_providers: ['scripted'], model: 'scripted/model' }),
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_PURE: '1',
    // Or it would fetch its plugin package in the background.
    npm_config_offline: 'true',
  };
}

/** Variables for a server that finds opencode on PATH and passes it these settings. */
export function opencodeSettings(model: Model): Environment {
  // A short PATH, so that a developer's own agent is not found first.
  return { ...passedOn(offline(model)), PATH: `${FOLDER}:/usr/bin:/bin` };
}

export const opencode: RealAgent = {
  name: 'opencode',
  programs: { opencode: `${FOLDER}/opencode` },
  install: NPM_CI,
  variables: (model) => ({ ...offline(model), OPENCODE_PERMISSION: JSON.stringify({ bash: 'ask', edit: 'ask', '*_send_terminal_input': 'ask' }) }),
  files: () => ({}),

  callTool: (server, tool, input) => ({ call: `${server}_${tool}`, input }),
  runCommand: (command) => ({ call: 'bash', input: { command, description: 'Run it' } }),
  editFile: (filePath, oldString, newString) => [{ call: 'edit', input: { filePath, oldString, newString } }],
};
