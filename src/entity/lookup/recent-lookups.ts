import { useUser } from '#src/api/session.ts';
import { readStored, useStored, writeStored } from '#src/ui/stored.ts';

const KEPT = 12;

const storageName = (email: string): string => `recent.${email}`;
const split = (stored: string | null): string[] => (stored ? stored.split('\n') : []);

/** What this user last looked up in this browser, newest first. */
export function useRecentLookups(): string[] {
  return split(useStored(storageName(useUser().email)));
}

export function rememberLookup(email: string, text: string): void {
  const others = split(readStored(storageName(email))).filter((each) => each !== text);
  writeStored(storageName(email), [text, ...others].slice(0, KEPT).join('\n'));
}
