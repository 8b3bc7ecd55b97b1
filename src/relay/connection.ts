import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readFile, rm, rmdir } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../base/errors';
import { writePrivate } from '../base/files';
import { isInside, upFrom } from '../base/paths';
import { parseRecord } from '../base/values';
import { kindOf } from '../hooks/events';
import type { Places } from '../hooks/places';
import { RELAY_PLUGIN } from '../hooks/sources/plugins';
import { WINDOWS } from '../process/environment';
import { type AgentAdapter, type RelayCommand, type Reply, reply } from './adapter';
import { Caller } from './caller';
import {
  type Installation,
  LAUNCHER,
  launcherScript,
  QUICK_START,
  relayCommand,
  relayPath,
  WINDOWS_LAUNCHER,
  windowsLauncherScript,
} from './launcher';
import type { Machine } from './native/rules';
import { AgentProgram } from './program';
import { lastingRuntimes } from './runtimes';

/** The built files of the command line, the entry point last. */
const PROGRAM = ['yaml.js', 'toml.js', 'cli.js', QUICK_START];
/** What the first release kept beside them. */
const OUTDATED = ['program.js', 'compiled'];

/** Hookline's own files among an agent's, and what they start. */
export class Connection {
  readonly file: string;
  private readonly folder: string;
  private hadProgram?: boolean;

  constructor(
    readonly agent: AgentAdapter,
    private readonly installation: Installation,
    readonly env: NodeJS.ProcessEnv,
  ) {
    this.folder = agent.plug.folder(installation.places, env);
    this.file = path.join(this.folder, agent.plug.hooksFile);
  }

  get connected(): boolean {
    const cache = this.agent.plug.registration?.cacheFolder(this.machine);
    return existsSync(this.file) || (cache !== undefined && existsSync(path.join(cache, RELAY_PLUGIN)));
  }

  /** The editor asks every second, so PATH is searched once. An agent that comes later makes its folder when it runs. */
  get installed(): boolean {
    return existsSync(this.agent.home(this.machine)) || (this.hadProgram ??= this.program !== undefined);
  }

  /** What connecting does, in sentences. */
  get terms(): string {
    const { manifests, registration } = this.agent.plug;
    const what = manifests ? `a plugin of its own to ${this.folder}` : this.file;
    return `Hookline writes ${what}, and a launcher under ${relayPath(this.installation, '')}. ${registration?.terms ?? `It changes none of the settings of ${this.agent.name}.`}`;
  }

  async connect(): Promise<void> {
    const { registration } = this.agent.plug;
    const program = registration && this.neededProgram();
    const wasConnected = this.connected;
    if (!wasConnected) await this.refuseForeignPlugin();
    await this.installRelay();
    await this.writeFiles();
    try {
      if (program) await registration.add(program, this.folder);
    } catch (error) {
      if (!wasConnected) await this.disconnect().catch(() => this.removeFiles());
      throw error;
    }
  }

  /** The launcher stays, since a session that is open goes on calling it. */
  async disconnect(): Promise<void> {
    if (!this.connected) return;
    await this.agent.plug.registration?.remove(this.neededProgram());
    await this.removeFiles();
  }

  /** Brings a connection up to date. One that the agent has registered stays as it is if the agent cannot be told. */
  async repair(): Promise<void> {
    if (!this.connected) return;
    await this.installRelay();
    const isCurrent = await Promise.all(this.files().map(([file, text]) => holds(file, text)));
    if (!isCurrent.includes(false)) await this.noteRoot();
    else if (!this.agent.plug.registration || this.program) await this.connect();
  }

  /** Why the connected agent's events would not reach the hooks, as far as its program and the launcher show. */
  async faults(): Promise<string[]> {
    const { agent, program } = this;
    const again = `Run "hookline connect ${agent.id}", or "Hookline: Connect ${agent.name}" in VS Code.`;
    const [unloaded, starts, damage] = await Promise.all([
      program && agent.plug.fault?.(program).catch((error) => `it could not be asked: ${messageOf(error)}`),
      this.launcherStarts(),
      this.damage(),
    ]);
    return [
      ...(unloaded ? [`${agent.name} may not call Hookline: ${unloaded}. ${again}`] : []),
      ...(damage ? [`${damage} ${again}`] : []),
      ...(starts ? [] : [`The relay that ${agent.name} calls does not start. ${again}`]),
    ];
  }

  /** Whether `faults` has the agent's own word. */
  get canBeChecked(): boolean {
    return this.agent.plug.fault !== undefined && this.program !== undefined;
  }

  private get machine(): Machine {
    return { places: this.installation.places, env: this.env };
  }

  private get program(): AgentProgram | undefined {
    return AgentProgram.find(this.agent.id, this.installation.places.home, this.env);
  }

  private neededProgram(): AgentProgram {
    const { program, agent } = this;
    if (program) return program;
    throw new Error(
      `Only the program of ${agent.name} can change its plugins, and "${agent.id}" is not on PATH.`,
    );
  }

  /** Another installation may have written the file, so it need not be what this one would write. */
  private async damage(): Promise<string | undefined> {
    const textOf = (file: string): Promise<string> => readFile(file, 'utf8').catch(() => '');
    const eventsIn = (text: string): string[] =>
      Object.entries(parseRecord(text)?.hooks ?? {}).flatMap(([event, handlers]) =>
        JSON.stringify(handlers).includes(RELAY_PLUGIN) ? event : [],
      );
    const [present, wanted] = [await textOf(this.file), this.hooksText()];
    if (present === wanted) return undefined;
    const passed = eventsIn(present);
    if (!eventsIn(wanted).every((event) => passed.includes(event)))
      return `${this.file} does not pass every event to Hookline.`;
    const root = await textOf(this.rootNote);
    return root && !existsSync(path.join(root, 'package.json'))
      ? `The Hookline that connected ${this.agent.name} is gone from ${root}, so no hooks run.`
      : undefined;
  }

  /** Names the installation whose removal the connection takes for an uninstall. */
  private get rootNote(): string {
    return relayPath(this.installation, `${this.agent.id}.root`);
  }

  private noteRoot(): Promise<void> {
    return ensure(this.rootNote, this.installation.root);
  }

  private async launcherStarts(): Promise<boolean> {
    if (WINDOWS) return existsSync(relayPath(this.installation, 'cli.js'));
    const args = [relayPath(this.installation, LAUNCHER), '--version'];
    const printed = await promisify(execFile)('/bin/sh', args, { env: this.env }).catch(() => undefined);
    return /^\d+\./.test(printed?.stdout ?? '');
  }

  private async refuseForeignPlugin(): Promise<void> {
    for (const [file, text] of this.manifests())
      if (existsSync(file) && !(await holds(file, text)))
        throw new Error(`${file} is not Hookline's. Move it away first.`);
  }

  private async installRelay(): Promise<void> {
    const { installation } = this;
    for (const name of PROGRAM)
      await ensure(relayPath(installation, name), await readFile(path.join(installation.programDir, name)));
    for (const name of OUTDATED) await rm(relayPath(installation, name), { force: true, recursive: true });
    // A package.json further up could make Node.js take the copy for an ES module.
    await ensure(relayPath(installation, 'package.json'), '{ "type": "commonjs" }\n');
    const runtimes = await lastingRuntimes(installation, this.env);
    await ensure(relayPath(installation, LAUNCHER), launcherScript(installation, runtimes));
    await ensure(relayPath(installation, WINDOWS_LAUNCHER), windowsLauncherScript(installation));
  }

  private async writeFiles(): Promise<void> {
    for (const [file, text] of this.files()) await ensure(file, text);
    await this.noteRoot();
  }

  private async removeFiles(): Promise<void> {
    for (const [file] of this.files().reverse()) {
      await rm(file, { force: true });
      // Only empty folders go, so whatever the user has put there stays.
      for (const folder of upFrom(path.dirname(file)).filter((one) => isInside(this.folder, one)))
        await rmdir(folder).catch(() => undefined);
    }
  }

  /** The hooks come last, so that they never point at something that is not there yet. */
  private files(): [file: string, text: string][] {
    return [...this.manifests(), [this.file, this.hooksText()]];
  }

  private manifests(): [file: string, text: string][] {
    const { manifests = {} } = this.agent.plug;
    return Object.entries(manifests).map(([name, json]) => [path.join(this.folder, name), jsonText(json)]);
  }

  private hooksText(): string {
    return jsonText(this.agent.plug.hooks((event) => this.commandFor(event)));
  }

  private commandFor(event: string): RelayCommand {
    const { agent } = this;
    const { guards, permits, opensSession } = kindOf(event);
    const dialect = agent.dialectFor(new Caller({}), {});
    const line = (given: Reply): string =>
      JSON.stringify(agent.plug.lastResort?.(event, given) ?? dialect.answer(event, given));
    const { registration } = agent.plug;
    const undo = registration ? `run "${registration.removeCommand}"` : `delete ${this.file}`;
    const broken = `Hookline's relay could not run, so your hooks did not check this. Start VS Code, which repairs it, or run "hookline connect ${agent.id}". To go on without Hookline, ${undo}.`;
    const gone = `Hookline is no longer installed, so it runs no hooks here. You can ${undo}.`;
    return relayCommand(agent.id, this.installation, {
      broken: line(
        guards
          ? reply(permits && dialect.asks ? 'ask' : 'block', broken)
          : { ...reply('proceed'), message: broken },
      ),
      uninstalled: line({ ...reply('proceed'), message: opensSession ? gone : undefined }),
      aside: agent.plug.hidesReasons && guards && !permits ? broken : undefined,
    });
  }
}

/** The files and folders that an agent's connection rests on. */
export function connectionPlaces(agent: AgentAdapter, places: Places, env: NodeJS.ProcessEnv): string[] {
  const { plug } = agent;
  const folder = plug.folder(places, env);
  const cache = plug.registration?.cacheFolder({ places, env });
  return [plug.manifests ? folder : path.join(folder, plug.hooksFile), ...(cache ? [cache] : [])];
}

function jsonText(json: object): string {
  return `${JSON.stringify(json, null, 2)}\n`;
}

async function holds(file: string, content: string | Buffer): Promise<boolean> {
  const present = await readFile(file).catch(() => undefined);
  return present?.equals(Buffer.from(content)) ?? false;
}

async function ensure(file: string, content: string | Buffer): Promise<void> {
  if (!(await holds(file, content))) await writePrivate(file, content);
}
