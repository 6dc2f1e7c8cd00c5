import { createContext, use, useMemo } from 'react';

const PREFIX = 'spoor.draft ';

/** The signed-in user, so that people who share a browser never get each other's drafts. */
export const DraftOwnerContext = createContext('');

export interface DraftStore<Draft> {
  read(): Draft | null;
  /** Null deletes the draft. */
  write(draft: Draft | null): void;
}

/** Typed text outlives its tab. A graph's history belongs to one tab, as two would mix theirs. */
type StorageName = 'localStorage' | 'sessionStorage';

/** Where storage is blocked or full, unsaved work lasts as long as the page. */
function withStorage<Result>(name: StorageName, work: (storage: Storage) => Result): Result | null {
  try {
    return work(window[name]);
  } catch {
    return null;
  }
}

const withoutFiles = (_: string, value: unknown): unknown => (value instanceof File ? null : value);

/** Keeps unsaved work in the browser under a name. Without a name it keeps nothing. */
export function useDraftStore<Draft>(
  name: string | undefined,
  place: StorageName = 'localStorage',
): DraftStore<Draft> {
  const owner = use(DraftOwnerContext);
  return useMemo(() => {
    if (name === undefined) return { read: () => null, write: () => {} };
    const key = `${PREFIX}${owner} ${name}`;
    return {
      read: () => withStorage(place, (storage) => JSON.parse(storage.getItem(key) ?? 'null')),
      write: (draft) =>
        withStorage(place, (storage) => {
          if (draft === null) storage.removeItem(key);
          else storage.setItem(key, JSON.stringify(draft, withoutFiles));
        }),
    };
  }, [name, owner, place]);
}

/** On signing out: a draft may hold restricted text. */
export function deleteAllDrafts(): void {
  for (const place of ['localStorage', 'sessionStorage'] as const) {
    withStorage(place, (storage) => {
      const keys = Object.keys(storage).filter((key) => key.startsWith(PREFIX));
      for (const key of keys) storage.removeItem(key);
    });
  }
}
