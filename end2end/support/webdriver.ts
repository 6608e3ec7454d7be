// Firefox and WebKit as the system has them, which Playwright cannot drive.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from '@playwright/test';
import { By, Key, until, WebDriver, type WebElement } from 'selenium-webdriver';
import { Executor, HttpClient } from 'selenium-webdriver/http/index.js';
import { textOf } from './desktop.ts';
import { freePort } from './ports.ts';

/** Where scripts/test puts it, unless the system has one. */
const OWN_GECKODRIVER = fileURLToPath(new URL('../.tools/bin/geckodriver', import.meta.url));
const PATIENCE_MS = 30_000;

const ENGINES = {
  Firefox: {
    driver: [existsSync(OWN_GECKODRIVER) ? OWN_GECKODRIVER : 'geckodriver', '--websocket-port=0'],
    // With no names to look up, it reaches only loopback.
    capabilities: { 'moz:firefoxOptions': { args: ['-headless'], prefs: { 'network.dns.disabled': true } } },
  },
  WebKit: { driver: ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1440x900x24', 'WebKitWebDriver'], capabilities: {} },
};

export type Engine = keyof typeof ENGINES;
export const ENGINE_NAMES = Object.keys(ENGINES) as Engine[];

export class OtherBrowser {
  driver!: WebDriver;
  private readonly home = mkdtempSync(join(tmpdir(), 'neural-terminal-browser-'));
  private process?: ChildProcess;

  async start(engine: Engine): Promise<void> {
    const { driver: [program, ...args], capabilities } = ENGINES[engine];
    const port = await freePort();
    const env = { PATH: process.env.PATH, HOME: this.home, TMPDIR: this.home, LANG: 'C.UTF-8', WEBKIT_DISABLE_COMPOSITING_MODE: '1' };
    this.process = spawn(program, [...args, `--port=${port}`], { env, detached: true, stdio: 'ignore' });
    await once(this.process, 'spawn');
    const url = `http://127.0.0.1:${port}`;
    await expect.poll(() => fetch(`${url}/status`).then(({ ok }) => ok, () => false), `${engine}'s driver`).toBe(true);
    this.driver = WebDriver.createSession(new Executor(new HttpClient(url)), capabilities);
    await this.driver.getSession();
  }

  async stop(): Promise<void> {
    await this.driver?.quit().catch(() => {});
    if (this.process?.pid && this.process.exitCode === null) {
      process.kill(-this.process.pid);
      await once(this.process, 'exit');
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Waits for it to be there. */
  find(selector: string): Promise<WebElement> {
    return this.driver.wait(until.elementLocated(By.css(selector)), PATIENCE_MS, selector);
  }

  async click(selector: string): Promise<void> {
    await (await this.find(selector)).click();
  }

  /** Types at whatever has the focus. */
  async type(text: string): Promise<void> {
    await this.driver.actions().sendKeys(text.replaceAll('\n', Key.RETURN)).perform();
  }

  async pressWithCtrlShift(letter: string): Promise<void> {
    await this.driver.actions().keyDown(Key.CONTROL).keyDown(Key.SHIFT).sendKeys(letter).keyUp(Key.SHIFT).keyUp(Key.CONTROL).perform();
  }

  async expectFocus(selector: string): Promise<void> {
    await this.find(`${selector}:focus`);
  }

  async expectText(selector: string, text: string | RegExp): Promise<void> {
    await expect.poll(async () => (await this.find(selector)).getText()).toMatch(text);
  }

  /** In the active pane. */
  async shows(text: string | RegExp): Promise<void> {
    const host = await this.find('.pane.is-active .terminal-host');
    await expect.poll(() => this.driver.executeScript(textOf, host)).toMatch(text);
  }
}
