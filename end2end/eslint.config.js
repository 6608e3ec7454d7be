import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig(
  { ignores: ['test-results', 'playwright-report', '.tools'] },
  js.configs.recommended,
  typescript.configs.recommended,
  { files: ['public/service-worker.js'], languageOptions: { globals: { self: 'readonly', URL: 'readonly' } } },
  // Escape sequences are this project's subject.
  { rules: { 'no-control-regex': 'off' } },
);
