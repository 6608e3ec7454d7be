import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig(
  { ignores: ['test-results', 'playwright-report'] },
  js.configs.recommended,
  typescript.configs.recommended,
  // Escape sequences are this project's subject.
  { rules: { 'no-control-regex': 'off' } },
);
