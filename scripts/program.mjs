// Prints the path of code-server or pwsh, installing it first when it is missing.
import { requireProgram } from './lib/programs.mjs';

console.log(requireProgram(process.argv[2]));
