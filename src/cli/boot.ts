#!/usr/bin/env node
import { findPlaces, statePath } from '../hooks/places';
import { loadProgram } from '../program';

// Copilot starts the relay before every tool call, so that command keeps its compiled code.
const isRelay = process.argv[2] === 'relay';
const program = loadProgram(
  'program.js',
  isRelay ? statePath(findPlaces(process.env), 'relay', 'compiled') : undefined,
);
process.once('exit', () => program.keepCompiled());
program.start();
