import { mkdirSync } from 'node:fs';
import path from 'node:path';
import type { Locator, Page } from 'playwright-core';
import { eventually, ROOT } from '../../support/scratch';

export type Text = string | RegExp;

export const TIMEOUT_MS = 40_000;

const THEMES = {
  light: { name: 'Light Modern', className: 'vs' },
  dark: { name: 'Dark Modern', className: 'vs-dark' },
  'high-contrast': { name: 'Dark High Contrast', className: 'hc-black' },
};

/** VS Code draws spaces as no-break spaces in many places. */
export async function textOf(locator: Locator) {
  return (await locator.innerText()).replaceAll('\u00a0', ' ');
}

/** A string must be the whole label, so that "Trust" never clicks "Stop trusting". */
export function exactly(label: Text) {
  if (typeof label !== 'string') return label;
  return new RegExp(`^\\s*${label.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')}\\s*$`);
}

/** Everything in a window but Chat. */
export class Workbench {
  constructor(readonly page: Page) {
    page.setDefaultTimeout(TIMEOUT_MS);
  }

  async load(address: string) {
    await this.page.goto(address);
    await this.ready();
  }

  /** In a browser, chats are saved every five seconds and not on reload. `keepChat` waits that out. */
  async reload({ keepChat = false } = {}) {
    if (keepChat) await this.page.waitForTimeout(8000);
    // The command, unlike the browser's reload, lets the window save its state first.
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
    await this.ready();
  }

  async close() {
    if (this.page.isClosed()) return;
    // Leaving the page ends its extension host. Only closing it would keep that waiting for a reconnection.
    this.page.on('dialog', (dialog) => dialog.accept());
    await this.page.goto('about:blank');
    await this.page.close();
  }

  private async ready() {
    await this.statusBarItem('Scripted model').waitFor();
  }

  statusBarItem(text: Text) {
    return this.page.locator('.statusbar-item', { hasText: text });
  }

  /** Runs a command by its full title in the palette. */
  async command(title: string) {
    const row = this.pickRow(exactly(title));
    // The palette lists what existed when it opened, and closes when a webview takes the focus.
    const hasRun = async () => {
      await this.page.keyboard.press('F1');
      try {
        await this.page.locator('.quick-input-box input').fill(`>${title}`, { timeout: 3000 });
        await row.click({ timeout: 3000 });
        return true;
      } catch {
        await this.page.keyboard.press('Escape');
        return false;
      }
    };
    await eventually(hasRun, `the command "${title}"`, TIMEOUT_MS);
  }

  /** Chooses the first item of the open picker whose label holds the text. */
  async pick(label: Text) {
    await this.pickRow(label).click();
  }

  private pickRow(label: Text) {
    return this.page.locator('.quick-input-list .label-name:visible', { hasText: label }).first();
  }

  /** The toasts on screen, for asserting that there is none. */
  notifications(text?: Text) {
    return this.page.locator('.notification-list-item:visible', { hasText: text });
  }

  /** Waits for a notification and gives its text. */
  notification(text: Text) {
    return textOf(this.notifications(text).first());
  }

  async clickInNotification(text: Text, label: Text) {
    await this.button(this.notifications(text).first(), label).click();
  }

  /** Waits for a modal dialog and gives its text. */
  dialog() {
    return textOf(this.dialogBox);
  }

  async clickInDialog(label: Text) {
    await this.button(this.dialogBox, label).click();
  }

  async dismissDialog() {
    await this.dialogBox.press('Escape');
  }

  private get dialogBox() {
    return this.page.locator('.monaco-dialog-box');
  }

  protected button(scope: Locator, label: Text) {
    return scope.locator('.monaco-button', { hasText: exactly(label) });
  }

  /** The content of the visible webview. */
  webview() {
    return this.page.locator('iframe.webview.ready:visible').contentFrame().frameLocator('#active-frame');
  }

  async setTheme(theme: keyof typeof THEMES) {
    const { name, className } = THEMES[theme];
    await this.command('Preferences: Color Theme');
    await this.page.getByPlaceholder('Select Color Theme').fill(name);
    await this.pick(exactly(name));
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
  }

  /** Saves a picture in .cache/screenshots and gives its path. */
  async screenshot(name: string, number?: number) {
    const dir = path.join(ROOT, '.cache', 'screenshots');
    mkdirSync(dir, { recursive: true });
    const stem = name.replace(/\W+/g, '-').slice(0, 150);
    const file = path.join(dir, `${stem}${number ? `-${number}` : ''}.png`);
    await this.page.screenshot({ path: file });
    return file;
  }
}
