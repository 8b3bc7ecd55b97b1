import * as vscode from 'vscode';
import { timeLabel } from '../../history/time';
import { messageOf } from '../../hooks/errors';
import { redactOutput } from '../../hooks/redact';
import type { Catalog } from '../catalog';
import { warn } from '../messages';
import { choose, PICKER_OPTIONS } from '../picker';
import type { HookFiles } from './hookFiles';

export async function openFile(catalog: Catalog, files: HookFiles): Promise<void> {
  const choice = await choose(
    catalog.groups().flatMap((group) => group.files.map((file) => ({ group, file }))),
    ({ group, file }) => ({
      label: file.name,
      description: file.content ? group.title : `${group.title} · Not created yet`,
    }),
    { title: 'Open a hooks file', nothing: 'There are no hook files.' },
  );
  if (choice) await files.open(choice.file.path);
}

export async function showHistory(catalog: Catalog, files: HookFiles): Promise<void> {
  const file = await choose(catalog.ownFiles(), ({ path }) => ({ label: path }), {
    title: 'History of',
    nothing: 'There are no hook files.',
  });
  if (!file) return;
  const versions = await files.versionsOf(file.path).catch((error: unknown) => warn(messageOf(error)));
  if (!versions) return;
  const version = await choose(
    versions,
    ({ at, origin, facts, current }) => ({
      label: timeLabel(at),
      description: [origin, ...facts, ...(current ? ['Current'] : [])].join(' · '),
    }),
    { title: file.path, nothing: 'This file has no versions yet.' },
  );
  if (!version) return;
  const action = await vscode.window.showQuickPick(version.current ? ['View'] : ['View', 'Restore'], {
    ...PICKER_OPTIONS,
    title: timeLabel(version.at),
  });
  if (action === 'View') await files.view(file.path, version);
  if (action === 'Restore') await files.restore(file.path, version);
}

export async function showProblems(catalog: Catalog, files: HookFiles): Promise<void> {
  const problem = await choose(
    catalog.problems(),
    ({ message, file, line }) => ({ label: redactOutput(message), detail: `${file}:${line}` }),
    {
      title: 'Problems',
      nothing: 'No problems were found.',
    },
  );
  if (problem) await files.open(problem.file, problem.line);
}
