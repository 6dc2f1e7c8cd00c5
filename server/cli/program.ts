import { Command } from 'commander';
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

/** Every command. `--help` and the manual's reference both come from this. */
export const program = new Command('spoor')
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
