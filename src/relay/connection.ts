import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { writePrivate } from '../base/files';
import { kindOf } from '../hooks/events';
import { type AgentAdapter, type RelayCommand, reply } from './adapter';
import { type Installation, LAUNCHER, launcherScript, relayCommand, relayPath } from './launcher';

/** The built files of the command line, the entry point last. */
const PROGRAM = ['yaml.js', 'cli.js'];
/** What the first release kept beside them. */
const OUTDATED = ['program.js', 'compiled'];

/** Hookline's one file among an agent's hooks, and what that file starts. */
export class Connection {
  readonly file: string;

  constructor(
    readonly agent: AgentAdapter,
    private readonly installation: Installation,
    env: NodeJS.ProcessEnv,
  ) {
    this.file = agent.connectionFile(installation.places.home, env);
  }

  get connected(): boolean {
    return existsSync(this.file);
  }

  /** The agent's file comes last, so it never points at something that is not there yet. */
  async connect(): Promise<void> {
    const { agent, installation } = this;
    for (const name of PROGRAM)
      await ensure(
        relayPath(installation, name),
        await readFile(path.join(installation.extensionDir, 'dist', name)),
      );
    for (const name of OUTDATED) await rm(relayPath(installation, name), { force: true, recursive: true });
    // A package.json further up could make Node.js take the copy for an ES module.
    await ensure(relayPath(installation, 'package.json'), '{ "type": "commonjs" }\n');
    await ensure(relayPath(installation, LAUNCHER), launcherScript(installation));
    await ensure(
      this.file,
      agent.connectionText((event) => this.commandFor(event)),
    );
  }

  /** The launcher stays, since a session that is open goes on calling it. */
  disconnect(): Promise<void> {
    return rm(this.file, { force: true });
  }

  async repair(): Promise<void> {
    if (this.connected) await this.connect();
  }

  private commandFor(event: string): RelayCommand {
    const { agent, file } = this;
    const { permits, opensSession } = kindOf(event);
    const broken = `Hookline's relay could not run, so your hooks did not check this. Start VS Code, which repairs it, or delete ${file} to go on without Hookline.`;
    const gone = `Hookline is no longer installed, so it runs no hooks here. You can delete ${file}.`;
    return relayCommand(agent.id, this.installation, {
      // Only a tool call can be put to the user.
      broken: JSON.stringify(permits ? agent.answer(event, reply('ask', broken)) : agent.progress(broken)),
      uninstalled: JSON.stringify(
        opensSession ? agent.progress(gone) : agent.answer(event, reply('proceed')),
      ),
    });
  }
}

async function ensure(file: string, content: string | Buffer): Promise<void> {
  const present = await readFile(file).catch(() => undefined);
  if (!present?.equals(Buffer.from(content))) await writePrivate(file, content);
}
