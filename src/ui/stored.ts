import { useSyncExternalStore } from 'react';

function subscribe(onChange: () => void): () => void {
  addEventListener('storage', onChange);
  return () => removeEventListener('storage', onChange);
}

/** A preference of this browser. Where storage is blocked, nothing is remembered. */
export function readStored(name: string): string | null {
  try {
    return localStorage.getItem(`spoor.${name}`);
  } catch {
    return null;
  }
}

export function writeStored(name: string, value: string): void {
  try {
    localStorage.setItem(`spoor.${name}`, value);
  } catch {
    return;
  }
  // Browsers tell only the other tabs.
  dispatchEvent(new Event('storage'));
}

export function useStored(name: string): string | null {
  return useSyncExternalStore(subscribe, () => readStored(name));
}
