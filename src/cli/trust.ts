// `trust` and `untrust`: the only commands that store a decision.
import { parseArgs } from 'node:util';
import { realFolder } from '../base/paths';
import { visibleLine } from '../base/text';
import type { Engine } from '../engine/engine';
import { risksOf } from '../hooks/checks/risks';
import { hookLine, hookOptions } from '../hooks/describe';
import { hooksOf } from '../hooks/sources/group';
import { type FileChange, hookChanges, scriptChange } from '../status/changes';
import { type FileNode, fileTree } from '../status/fileTree';
import { COVERAGE, FEW_FILES, reviewedCode } from '../status/reviewedCode';
import { trustQuestion } from '../status/trustQuestion';
import type { Approvals } from '../trust/approvals';
import { faultMessage } from '../trust/decisions';
import { awaitsApproval, type Review, reviewOf } from '../trust/review';
import { confirm, type Line, page } from './dialogue';
import { approvalsOn, openEngine } from './runtime';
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
  /** As things are this instant. */
  reviews: () => Review[];
}

export async function trust(args: string[]): Promise<number> {
  const desk = await openDesk('trust', args);
  const waiting = desk.reviews().filter(awaitsApproval);
  if (waiting.length === 0) print([`Nothing in ${desk.folder} waits for your trust.`]);
  let failed = false;
  for (const { group } of waiting) {
    const current = (): Review | undefined => desk.reviews().find((one) => one.group.key === group.key);
    // An earlier answer may have covered some of the same code.
    const review = current();
    if (!review || !awaitsApproval(review)) continue;
    if (review.fault !== undefined) {
      printError([`hookline: ${review.fault}.`]);
      failed = true;
      continue;
    }
    page(await reviewText(review, desk));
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
  const { folder, engine, approvals, reviews } = await openDesk('untrust', args);
  const trusted = reviews().filter(({ group }) => engine.gate().decisions.hasTrustIn(group.key));
  if (trusted.length === 0) print([`Nothing is trusted in ${folder}.`]);
  // The folder comes first, since that is what people mostly mean.
  for (const { group } of trusted.sort(
    (a, b) => Number(b.group.kind === 'folder') - Number(a.group.kind === 'folder'),
  )) {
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
  const reviews = (): Review[] =>
    engine.loader.groups(folder).map((group) => reviewOf(group, [folder], engine.gate()));
  return { folder, engine, approvals: approvalsOn(engine), reviews };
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

  const hooks = hooksOf(review.group).flatMap(({ hook }) => [
    hookLine(hook),
    ...indent([
      ...hookOptions(hook).map((option) => option.join(': ')),
      ...risksOf(hook).map((risk) => `risk: ${risk}`),
    ]),
  ]);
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
