// The real opencode as the server's agent, set up to need no network.
import { fileURLToPath } from 'node:url';
import type { Environment } from '../program.ts';
import { MODEL_KEY, type Model } from './model.ts';

const FOLDER = fileURLToPath(new URL(`../../node_modules/opencode-linux-${process.arch}/bin`, import.meta.url));

/** Variables for a server that finds opencode on PATH and passes it these settings. */
export function opencodeSettings(model: Model): Environment {
  const provider = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: model.url, apiKey: '{env:MODEL_API_KEY}' },
    models: { model: { tool_call: true } },
  };
  const passed = {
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
  // A short PATH, so that a developer's own agent is not found first.
  return { ...passed, NEURAL_LABS_AGENT_ENV: Object.keys(passed).join(), PATH: `${FOLDER}:/usr/bin:/bin` };
}
