import path from 'node:path';
import type { FileContent } from '../fileCache';
import { realPath } from '../paths';
import { Document, field, itemsOf, propertiesOf, stringOf, Unreadable } from './document';
import { textOf } from './fileText';
import { readHooksTree, unreadableFile, type HooksFile } from './hooksFile';
import { jsonTree } from './jsonTree';

export interface Install {
  id: string;
  root: string;
  /** The one project that it was installed for, if any. */
  project?: string;
  /** What its marketplace entry declares. */
  entry?: HooksFile;
}

export interface Installs {
  installs: Install[];
  fault?: HooksFile;
}

/** Reads Claude Code's `installed_plugins.json`. */
export function readInstalls(content: FileContent, file: string): Installs {
  let document = new Document(file, '');
  try {
    document = new Document(file, textOf(content));
    const installs = propertiesOf(field(jsonTree(document), 'plugins')).flatMap(({ name: id, value }) =>
      itemsOf(value).flatMap((node): Install[] => {
        const root = stringOf(field(node, 'installPath'));
        if (!root || !path.isAbsolute(root)) return [];
        const project = stringOf(field(node, 'projectPath'));
        const declared = field(node, 'entryDeclarations');
        const entry =
          field(declared, 'hooks') &&
          readHooksTree(new Document(file, document.text), 'manifest', () => declared);
        return [{ id, root: realPath(root), project: project && realPath(project), entry }];
      }),
    );
    return { installs };
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return { installs: [], fault: unreadableFile(document, 'manifest', error) };
  }
}
