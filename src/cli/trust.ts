// `trust` and `untrust`: the only commands that store a decision.
import { parseArgs } from 'node:util';
import { realFolder } from '../base/paths';
import { visibleLine } from '../base/text';
import type { Engine } from '../engine/engine';
import { hookLine } from '../hooks/describe';
import { type Group, hooksOf } from '../hooks/sources/group';
import { switchOffsIn } from '../relay/coverage';
import { type FileChange, hookChanges, scriptChange } from '../status/changes';
import { type FileNode, fileTree } from '../status/fileTree';
import { COVERAGE, FEW_FILES, reviewedCode } from '../status/reviewedCode';
import { trustQuestion } from '../status/trustQuestion';
import type { Approvals } from '../trust/approvals';
import { faultMessage } from '../trust/decisions';
import { awaitsApproval, type Review, reviewOf } from '../trust/review';
import { confirm, type Line, page } from './dialogue';
import { optionLines } from './list';
import { approvalsOn, openEngine } from './runtime';
import { agentsIn } from './survey';
import { indent, print, printError } from './terminal';

const SIGNS = {
  added: ['+', 'green'],
  removed: ['-', 'red'],
  same: [' ', undefined],
  gap: ['@', 'cyan'],
} as const;

interface Desk {
  folder: string;
  engine: Engine;
  approvals: Approvals;
}

export async function trust(args: string[]): Promise<number> {
  const desk = await openDesk('trust', args);
  const { folder, engine } = desk;
  const reviewNow = (group: Group): Review => reviewOf(group, [folder], engine.gate());
  const waiting = engine.loader.groups(folder).map(reviewNow).filter(awaitsApproval);
  if (waiting.length === 0) print([`Nothing in ${folder} waits for your trust.`]);
  let failed = false;
  for (const { group } of waiting) {
    const current = (): Review | undefined =>
      engine.loader
        .groups(folder)
        .filter(({ key }) => key === group.key)
        .map(reviewNow)[0];
    // An earlier answer may have covered some of the same code.
    const review = current();
    if (!review || !awaitsApproval(review)) continue;
    if (review.fault !== undefined) {
      printError([`hookline: ${review.fault}.`]);
      failed = true;
      continue;
    }
    page(await reviewText(review, desk));
    print(switchOffsIn(group, agentsIn(desk.engine, desk.folder)).map((text) => `error: ${text}`));
    const { action } = trustQuestion(review);
    if (!(await confirm(`${action}? [y/N] `))) print(['Left as it was.', '']);
    else if (current()?.ticket !== review.ticket)
      throw new Error('The hooks changed after they were shown, so nothing was trusted. Run this again.');
    else {
      await desk.approvals.trust(review, 'terminal');
      print([`${visibleLine(group.title)}: trusted.`, '']);
    }
  }
  return failed ? 1 : 0;
}

export async function untrust(args: string[]): Promise<number> {
  const { folder, engine, approvals } = await openDesk('untrust', args);
  const trusted = engine.loader.groups(folder).filter(({ key }) => engine.gate().decisions.hasTrustIn(key));
  if (trusted.length === 0) print([`Nothing is trusted in ${folder}.`]);
  // The folder comes first, since that is what people mostly mean.
  for (const group of trusted.sort((a, b) => Number(b.kind === 'folder') - Number(a.kind === 'folder'))) {
    if (!(await confirm(`Stop trusting ${visibleLine(`${group.title} (${group.path})`)}? [y/N] `))) continue;
    await approvals.revoke(group.key);
    print([`${visibleLine(group.title)}: not trusted.`]);
  }
  return 0;
}

async function openDesk(command: string, args: string[]): Promise<Desk> {
  const { values } = parseArgs({ args, options: { folder: { type: 'string' } } });
  const folder = realFolder(values.folder);
  if (!process.stdin.isTTY || !process.stdout.isTTY)
    throw new Error(
      `"hookline ${command}" asks you, so it needs a terminal as its input and output. For one call from a script, use "hookline fire --trust".`,
    );
  const engine = await openEngine();
  const { fault } = engine.gate().decisions;
  if (fault !== undefined) throw new Error(faultMessage(fault));
  return { folder, engine, approvals: approvalsOn(engine) };
}

async function reviewText(review: Review, { engine, approvals: { blobs } }: Desk): Promise<Line[]> {
  const { decisions } = engine.gate();
  const { title, body } = trustQuestion(review);
  const { scripts, names, isChange, summary } = reviewedCode(review);
  const heading = (text: string): Line[] => [{ text: '' }, { text, style: 'bold' }];
  const plain = (texts: string[]): Line[] => texts.map((text) => ({ text }));
  const diff = ({ name, lines }: FileChange): Line[] => [
    ...heading(name),
    ...lines.flatMap(({ kind, text }) =>
      text.split('\n').map((line) => ({ text: `${SIGNS[kind][0]} ${line}`, style: SIGNS[kind][1] })),
    ),
  ];
  const tree = (nodes: FileNode[]): string[] =>
    indent(
      nodes.flatMap(({ name, index = -1, children }) => [
        isChange && scripts[index] ? `${name} (${scripts[index].state})` : name,
        ...tree(children),
      ]),
    );

  const hooks = hooksOf(review.group).flatMap(({ hook }) => [hookLine(hook), ...indent(optionLines(hook))]);
  const contents: Line[][] = [];
  for (const script of isChange || scripts.length <= FEW_FILES ? scripts : [])
    contents.push(diff(await scriptChange(script, decisions, blobs)));
  return [
    { text: title, style: 'bold' },
    ...plain([body, COVERAGE]),
    ...(await hookChanges(review, decisions, blobs)).flatMap(diff),
    ...(hooks.length > 0 && review.trust !== 'trusted' ? [...heading('Hooks'), ...plain(indent(hooks))] : []),
    ...(scripts.length > 0 ? [...heading('Code'), ...plain([summary, ...tree(fileTree(names))])] : []),
    ...contents.flat(),
    { text: '' },
  ];
}
