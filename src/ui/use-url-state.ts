import { useNavigate, useSearchParams } from 'react-router';

export type UrlChanges = Record<string, string | readonly string[] | undefined>;
type ChangeUrl = (changes: UrlChanges, options?: { replace?: boolean }) => void;

/** The query string, and a way to change some of it. An empty value removes its parameter. */
export function useUrlState(): [URLSearchParams, ChangeUrl] {
  const [params] = useSearchParams();
  const navigate = useNavigate();

  const change: ChangeUrl = (changes, options) => {
    // The address bar is ahead of `params` while an earlier change is still rendering.
    const next = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(changes)) {
      next.delete(name);
      for (const each of [value].flat()) if (each) next.append(name, each);
    }
    void navigate({ search: next.toString() }, { ...options, preventScrollReset: true });
  };
  return [params, change];
}
