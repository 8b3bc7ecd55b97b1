import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { writePrivate } from '../../history/privateFiles';
import { EVENTS } from '../../hooks/events';
import { bashCommand, bashLauncher, LAUNCHER } from './bashLauncher';
import { COPILOT_TIMEOUT_S } from './constants';
import { hooksFilePath, relayPath, type Installation } from './installation';
import { powershellCommand } from './powershellLauncher';

/** The built files of the command line, the entry point last. */
const PROGRAM = ['yaml.js', 'program.js', 'cli.js'];

/** Hookline's one file among Copilot's hooks, and what that file starts. */
export class Connection {
  readonly file: string;

  constructor(private readonly installation: Installation) {
    this.file = hooksFilePath(installation);
  }

  get connected(): boolean {
    return existsSync(this.file);
  }

  /** Copilot's file comes last, so it never points at something that is not there yet. */
  async connect(): Promise<void> {
    const { installation } = this;
    for (const name of PROGRAM) {
      await ensure(
        relayPath(installation, name),
        await readFile(path.join(installation.extensionDir, 'dist', name)),
      );
    }
    await rm(relayPath(installation, 'compiled'), { recursive: true, force: true });
    // A package.json further up could make Node.js take the copy for an ES module.
    await ensure(relayPath(installation, 'package.json'), '{ "type": "commonjs" }\n');
    await ensure(relayPath(installation, LAUNCHER), bashLauncher(installation));

    const entry = (event: string): object => ({
      type: 'command',
      bash: bashCommand(event, installation),
      powershell: powershellCommand(event, installation),
      timeoutSec: COPILOT_TIMEOUT_S,
    });
    const hooks = Object.fromEntries(EVENTS.map((event) => [event, [entry(event)]]));
    await ensure(this.file, `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`);
  }

  /** The launcher stays, since a Copilot session that is open goes on calling it. */
  disconnect(): Promise<void> {
    return rm(this.file, { force: true });
  }

  async repair(): Promise<void> {
    if (this.connected) await this.connect();
  }
}

async function ensure(file: string, content: string | Buffer): Promise<void> {
  const present = await readFile(file).catch(() => undefined);
  if (!present?.equals(Buffer.from(content))) await writePrivate(file, content);
}
