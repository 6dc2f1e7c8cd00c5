import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const onPath = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'chromium'));

/** SPOOR_BROWSER, else Chromium on PATH, else Playwright's own. It calls nobody by itself. */
export const launchOptions = {
  executablePath: process.env.SPOOR_BROWSER ?? onPath.find(existsSync),
  args: [
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-gpu',
    '--disable-quic',
    '--disable-sync',
    '--no-first-run',
  ],
};
