import { MODEL_KEY } from '../model.ts';
import { installed, NPM_CI, type RealAgent } from './agent.ts';

/** Codex's default model reaches most tools by writing JavaScript. */
function viaScript(tool: string, input: object | string) {
  return { call: 'functions.exec', input: `text(await tools.${tool}(${JSON.stringify(input)}))` };
}

export const codex: RealAgent = {
  name: 'Codex',
  programs: { 'codex-acp': installed('node_modules/.bin/codex-acp'), codex: installed('node_modules/.bin/codex') },
  install: NPM_CI,
  // Over ACP, the key is read only on `authenticate`. In the default mode, a model answers permissions.
  variables: () => ({ CODEX_API_KEY: MODEL_KEY, INITIAL_AGENT_MODE: 'read-only' }),
  files: (model) => ({
    '.codex/config.toml': `openai_base_url = "${model.origin}/v1"
check_for_update_on_startup = false
analytics.enabled = false
features = { apps = false, plugins = false }
tools.update_plan.enabled = true
`,
  }),

  callTool: (server, tool, input) => viaScript(`mcp__${server.replaceAll('-', '_')}__${tool}`, input),
  runCommand: (cmd) => viaScript('exec_command', { cmd, sandbox_permissions: 'require_escalated', justification: 'May I?' }),
  editFile: (path, before, after) => [viaScript('apply_patch', `*** Begin Patch\n*** Update File: ${path}\n@@\n-${before}\n+${after}\n*** End Patch`)],
  // The turn does not wait: the answer reaches the model later, as a user's message.
  ask: (title, options) => ({ call: 'functions.request_user_input_async', input: { questions: [{ title, options }] } }),
};
