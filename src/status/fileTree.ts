// A review's files, in a form that stays readable when there are hundreds.
import { getOrAdd } from '../base/values';

export interface FileNode {
  /** A chain of folders that hold nothing else is one node. */
  name: string;
  /** Its place in the list that the tree was made from. Absent for a folder. */
  index?: number;
  children: FileNode[];
  /** How many files it stands for. */
  size: number;
}

export function fileTree(names: string[]): FileNode[] {
  return nodesOf(names.map((name, index) => ({ parts: name.split(/(?<=\/)/), index })));
}

function nodesOf(files: { parts: string[]; index: number }[]): FileNode[] {
  const folders = new Map<string, typeof files>();
  const leaves: FileNode[] = [];
  for (const {
    parts: [name = '', ...rest],
    index,
  } of files) {
    if (rest.length === 0) leaves.push({ name, index, children: [], size: 1 });
    else getOrAdd(folders, name, () => []).push({ parts: rest, index });
  }
  const branches = [...folders].map(([name, inside]): FileNode => {
    const children = nodesOf(inside);
    const [only] = children;
    return only && children.length === 1
      ? { ...only, name: name + only.name }
      : { name, children, size: inside.length };
  });
  return [...branches, ...leaves];
}
