import { useLocation } from 'react-router';

/**
 * What follows `prefix` in the page's path, decoded once. React Router's own parameters turn a
 * `%2F` that is part of the value into a slash, which makes a URL a different one.
 */
export function useRestOfPath(prefix: string): string {
  const rest = useLocation().pathname.slice(prefix.length);
  try {
    return decodeURIComponent(rest);
  } catch {
    // Typed by hand, with a percent sign that escapes nothing.
    return rest;
  }
}
