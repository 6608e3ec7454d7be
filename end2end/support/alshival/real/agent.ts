// What a test needs to know about a real agent.
import { fileURLToPath } from 'node:url';
import type { Environment } from '../../program.ts';
import type { Model } from '../model.ts';
import type { Answer } from './dialects/dialect.ts';

export interface RealAgent {
  /** As "Connect an agent" lists it. */
  name: string;
  /** What goes on PATH, by name. */
  programs: Record<string, string>;
  /** How to get those programs. */
  install: string;
  /** These point it at the model, keep it off the network, and make it ask before a command or an edit. */
  variables(model: Model): Environment;
  /** Further settings, by their path in the home folder. */
  files(model: Model): Record<string, string>;

  callTool(server: string, tool: string, input: object): Answer;
  runCommand(command: string): Answer;
  /** Replaces one whole line. The path is absolute. */
  editFile(path: string, before: string, after: string): Answer[];
  /** Absent if the agent cannot ask over ACP. */
  ask?(question: string, choices: string[]): Answer;
}

export const NPM_CI = 'npm ci --prefix end2end';
export const NPM_CI_OPTIONAL = 'npm ci --ignore-scripts --prefix end2end/optional-agents';

export function installed(path: string): string {
  return fileURLToPath(new URL(`../../../${path}`, import.meta.url));
}

/** A server's variables for handing these on to its agent. */
export function passedOn(variables: Environment): Environment {
  return { ...variables, NEURAL_LABS_AGENT_ENV: Object.keys(variables).join() };
}
