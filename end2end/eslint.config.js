import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig(
  { ignores: ['test-results', 'playwright-report', '.tools'] },
  js.configs.recommended,
  typescript.configs.recommended,
  // tsc checks their names, and knows a browser's.
  { files: ['public/*'], rules: { 'no-undef': 'off' } },
  // Escape sequences are this project's subject.
  { rules: { 'no-control-regex': 'off' } },
);
