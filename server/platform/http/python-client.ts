import type { IncomingHttpHeaders } from 'node:http';

/**
 * Whether the official `passivetotal` Python package sent a request. It names itself in a header
 * of four parts. A script may put its own name there with `set_context`; the user agent stays.
 */
export function isPythonClient(headers: IncomingHttpHeaders): boolean {
  const context = String(headers['x-riskiq-context'] ?? '');
  if (context.startsWith('python/passivetotal/')) return true;
  const agent = headers['user-agent'] ?? '';
  return context.split('/').length === 4 && agent.startsWith('python-requests/');
}
