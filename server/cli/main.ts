import { setFlagsFromString } from 'node:v8';
import { Command } from 'commander';
import { asAppError, errorCode, errorMessage } from '#server/platform/errors.ts';
import { version } from '#server/platform/paths.ts';
import { backupCommand, restoreCommand } from './backup.ts';
import { demoCommand } from './demo.ts';
import { doctorCommand } from './doctor.ts';
import { importCommand } from './import.ts';
import { lookupCommand } from './lookup.ts';
import { moveSightingsCommand } from './move-sightings.ts';
import { withSightingsUrl } from './options.ts';
import { serveCommand } from './serve.ts';
import { undoCommand } from './undo.ts';
import { userCommand } from './user.ts';

// Whatever any thread or library creates is for its owner alone.
process.umask(0o077);

// On a machine with much memory, V8 lets a heap reach four times its live size between collections.
setFlagsFromString('--heap-growing-percent=40');

const program = new Command('spoor')
  .description('A self-hosted threat-intelligence and attack-surface dashboard')
  .version(version)
  .addCommand(withSightingsUrl(serveCommand))
  .addCommand(demoCommand)
  .addCommand(userCommand)
  .addCommand(withSightingsUrl(importCommand))
  .addCommand(withSightingsUrl(undoCommand))
  .addCommand(withSightingsUrl(lookupCommand))
  .addCommand(doctorCommand)
  .addCommand(backupCommand)
  .addCommand(restoreCommand)
  .addCommand(moveSightingsCommand);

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
