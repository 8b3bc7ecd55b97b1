// Makes the .vsix: at the path given, else at HOOKLINE_VSIX, else as hookline.vsix.
import path from 'node:path';
import { VSIX } from './lib/paths.mjs';
import { packVsix } from './lib/vsix.mjs';

await packVsix(path.resolve(process.argv[2] ?? VSIX));
