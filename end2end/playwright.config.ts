import { defineConfig } from '@playwright/test';
import { chromiumLaunchOptions } from './support/chromium.ts';

export default defineConfig({
  testDir: 'tests',
  workers: 2,
  fullyParallel: true,
  // A test that passes on its second try has found a bug.
  retries: 0,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: { launchOptions: chromiumLaunchOptions() },
});
