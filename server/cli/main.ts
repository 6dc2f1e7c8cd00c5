import { setFlagsFromString } from 'node:v8';
import { asAppError, errorCode, errorMessage } from '#server/platform/errors.ts';
import { program } from './program.ts';

// Whatever any thread or library creates is for its owner alone.
process.umask(0o077);

// On a machine with much memory, V8 lets a heap reach four times its live size between collections.
setFlagsFromString('--heap-growing-percent=40');

// Commander repeats a value that it refuses, and an address may hold a password or a token.
const QUOTED_ADDRESS = / '[^']*(?:@|:\/\/).*?'(?= from env| is invalid)/s;
for (const command of program.commands) {
  command.configureOutput({
    outputError: (text, write) => write(text.replace(QUOTED_ADDRESS, '')),
  });
}

try {
  await program.parseAsync();
} catch (error) {
  // An error with no code is a bug, and its stack is worth seeing.
  if (!asAppError(error) && !errorCode(error)) throw error;
  console.error(`spoor: ${errorMessage(error)}`);
  process.exitCode = 1;
}
