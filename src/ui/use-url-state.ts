import { useLocation, useNavigate, useSearchParams } from 'react-router';

export type UrlChanges = Record<string, string | readonly string[] | undefined>;
type ChangeUrl = (changes: UrlChanges, options?: { replace?: boolean }) => void;

/** The router moves a moment later, and a second change made meanwhile must build on the first. */
let underWay: URLSearchParams | null = null;

/** The query string, and a way to change some of it. An empty value removes its parameter. */
export function useUrlState(): [URLSearchParams, ChangeUrl] {
  const [params] = useSearchParams();
  const { state } = useLocation();
  const navigate = useNavigate();

  const change: ChangeUrl = (changes, options) => {
    const next = new URLSearchParams(underWay ?? location.search);
    for (const [name, value] of Object.entries(changes)) {
      next.delete(name);
      for (const each of [value].flat()) if (each) next.append(name, each);
    }
    underWay = next;
    const going = navigate(
      { search: next.toString() },
      { ...options, state, preventScrollReset: true },
    );
    void Promise.resolve(going).finally(() => {
      if (underWay === next) underWay = null;
    });
  };
  return [params, change];
}
