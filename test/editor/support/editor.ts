import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { startCodeServer } from '../../../scripts/lib/codeServer.mjs';
import { SCRIPTED_MODEL, VSIX } from '../../../scripts/lib/paths.mjs';
import { createProfile } from '../../../scripts/lib/profile.mjs';
import { requireProgram } from '../../../scripts/lib/programs.mjs';
import { launchBrowser } from './browser';
import { EditorWindow } from './window';

export interface EditorOptions {
  /** User settings. */
  settings?: Record<string, unknown>;
  /** Opens folders in VS Code's Restricted Mode. */
  restricted?: boolean;
  /** Folders of further extensions to install. */
  extensions?: string[];
  env?: Record<string, string>;
}

const SETTINGS = {
  'editor.quickSuggestions': { other: false },
  'files.autoSave': 'off',
  'security.workspace.trust.startupPrompt': 'never',
  'workbench.reduceMotion': 'on',
};

/** A scratch code-server with the packaged extension and the scripted model, and a browser to drive it. */
export class Editor {
  windows: EditorWindow[] = [];
  private profile;
  private server;
  private browser;
  private context;

  /** The scratch HOME, which all tests on this server share. */
  get home(): string {
    return this.profile.home;
  }

  private get turnsDir() {
    return path.join(this.profile.dir, 'turns');
  }

  async start({ settings, restricted, extensions = [], env }: EditorOptions) {
    if (!existsSync(VSIX)) throw new Error(`${VSIX} is missing. Run "npm run package".`);
    this.profile = createProfile({ ...SETTINGS, ...settings });
    process.on('exit', this.profile.remove);
    mkdirSync(this.turnsDir);
    this.server = await startCodeServer({
      program: requireProgram('code-server'),
      profile: this.profile,
      vsix: VSIX,
      extensions: [SCRIPTED_MODEL, ...extensions],
      restricted,
      env: { SCRIPTED_MODEL_DIR: this.turnsDir, ...env },
    });
    this.browser = await launchBrowser(this.profile.env);
  }

  /** Opens a folder, a .code-workspace file or an empty window. Open windows share their globalState. */
  async open(target?: string) {
    this.context ??= await this.browser.newContext({ viewport: { width: 1400, height: 1000 } });
    const window = new EditorWindow(await this.context.newPage(), this.turnsDir);
    this.windows.push(window);
    await window.load(this.server.addressOf(target));
    return window;
  }

  /** Closes every window and forgets globalState, which lives in the browser. */
  async reset() {
    for (const window of this.windows.splice(0)) await window.close();
    await this.context?.close();
    this.context = undefined;
  }

  async stop() {
    await this.browser?.close();
    await this.server?.stop();
    if (!this.profile) return;
    process.off('exit', this.profile.remove);
    this.profile.remove();
  }
}

export async function startEditor(options: EditorOptions = {}) {
  const editor = new Editor();
  try {
    await editor.start(options);
    return editor;
  } catch (error) {
    await editor.stop();
    throw error;
  }
}

/** One editor for a `describe` block. Each test starts with no windows; a failed one leaves screenshots. */
export function useEditor(options: EditorOptions = {}) {
  const editor = new Editor();
  before(() => editor.start(options));
  afterEach(async function () {
    if (this.currentTest.state === 'failed') {
      const name = `failed ${this.currentTest.fullTitle()}`;
      await Promise.allSettled(editor.windows.map((window, index) => window.screenshot(name, index + 1)));
    }
    await editor.reset();
  });
  after(() => editor.stop());
  return editor;
}
