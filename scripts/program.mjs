// Prints the path of a program that lib/programs.mjs lists, installing it first when it is missing.
import { requireProgram } from './lib/programs.mjs';

console.log(requireProgram(process.argv[2]));
