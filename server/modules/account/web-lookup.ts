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

interface PageSubject {
  /** Alike for all calls that belong to one lookup. */
  identity: string;
  focus: string[];
  context: string;
}

function about(context: string, text: string | null | undefined): PageSubject | null {
  return text ? { identity: `${context} ${text}`, focus: [text], context } : null;
}

/**
 * What the user is looking up when the dashboard makes this call, or null if the call only fills
 * in a page about something else. The page decides, because its tabs ask about many other values.
 */
export function subjectOfPage({ page, focus }: Lookup): PageSubject | null {
  if (!page || !URL.canParse(page)) {
    return { identity: `lookup ${focus[0]}`, focus, context: 'lookup' };
  }
  const { pathname, searchParams: params } = new URL(page);
  const [, context = '', ...rest] = pathname.split('/');
  switch (context) {
    case 'lookup':
      return about(context, normalFocus(decode(rest.join('/'))));
    case 'pivot':
      return about(context, params.get('value'));
    case 'search':
      return about(context, params.get('query'));
    case 'bulk':
      return { identity: `bulk ${params.get('list') ?? params.get('values')}`, focus, context };
    default:
      return null;
  }
}
