import { refang } from '#contract/defang.ts';
import { readValue } from '#contract/values.ts';
import type { Lookup } from '#server/module.ts';

/** The value or keyword in its one spelling, as the history holds it. */
export function normalFocus(text: string): string {
  return readValue(text)?.text ?? refang(text).trim();
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/**
 * What the user is looking up when the dashboard makes this call, or null if the call only fills
 * in a page about something else. The page decides, because its tabs ask about many other values.
 */
export function subjectOfPage({
  page,
  focus,
}: Lookup): { focus: string[]; context: string } | null {
  if (!page || !URL.canParse(page)) return { focus, context: 'lookup' };
  const { pathname, searchParams } = new URL(page);
  const [, context = '', ...rest] = pathname.split('/');
  switch (context) {
    case 'lookup':
      return rest[0] ? { focus: [normalFocus(decode(rest.join('/')))], context } : null;
    case 'pivot':
    case 'search': {
      const text = searchParams.get('value') ?? searchParams.get('query');
      return text ? { focus: [text], context } : null;
    }
    case 'bulk':
      return { focus, context };
    default:
      return null;
  }
}
