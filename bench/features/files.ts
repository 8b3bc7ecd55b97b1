import path from 'node:path';
import { protectionOf } from '../../src/agent/protection';
import { ownFile, OwnFiles } from '../../src/history/ownFiles';
import { Versions } from '../../src/history/versions';
import { problemsOf } from '../../src/hooks/checks/problems';
import { type Measure, repeat } from '../stats';
import { HOOKS_FILE, type Project } from './project';
import { time } from './timing';

/** Reading, checking and protecting a project's hook files. */
export async function fileWork(project: Project): Promise<Measure[]> {
  const { folder, home, label, size } = project;
  const checks = {
    work: () => problemsOf(project.group(), { folders: [folder], home, shareTranscript: false }),
    done: (problems) => problems.length === size / 10,
  };
  const protection = protectionOf(project.engine, project.folder, []);
  return [
    await time(`Reading a changed file, ${label}`, {
      before: project.edit,
      work: () => project.hooks(),
      done: (hooks) => hooks.length === size,
    }),
    await time(`Checks, first, ${label}`, {
      before: () => project.rewrite().then(() => project.group()),
      ...checks,
    }),
    await time(`Checks, again, ${label}`, checks),
    await time(`Write and Edit protection, ${label}`, {
      times: 10,
      work: () => protection(path.join(folder, 'src/app/main.ts')),
      done: (kind) => !kind && protection(path.join(folder, project.scripts.at(-1))) === 'script',
    }),
  ];
}

export async function historyWork(project: Project): Promise<Measure[]> {
  const versions = new Versions(path.join(project.home, 'versions'));
  const ownFiles = new OwnFiles(project.places, versions, () => false);
  const file = ownFile(project.places, project.folder);
  const contents = await repeat(10, async () => {
    await project.edit();
    await versions.list(file.path);
    return project.read(HOOKS_FILE);
  });
  let oldest;
  return [
    await time(`History, list, ${project.label}`, {
      work: () => versions.list(file.path),
      done: (list) => list.length === contents.length,
    }),
    await time(`History, restore, ${project.label}`, {
      before: async () => (oldest = (await versions.list(file.path)).at(-1)),
      work: () => ownFiles.restore(file, oldest),
      done: () => project.read(HOOKS_FILE) === contents.shift(),
    }),
  ];
}
