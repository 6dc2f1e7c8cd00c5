import { clsx } from 'clsx';
import { type ReactNode, useState } from 'react';
import { Button } from '#src/ui/controls/button.tsx';
import { ExternalLink } from '#src/ui/text/external-link.tsx';
import { formatNumber, shorten } from '#src/ui/text/format.ts';
import { Markdown } from '#src/ui/text/markdown.tsx';

const SHORT_TEXT = 500;
const SHORTEST_OPENING = 100;
const FEW_REFERENCES = 3;
const LONGEST_LINK = 70;

/** Whole paragraphs where that can be, so that no link or list is cut in two. */
function opening(text: string): string {
  const end = text.indexOf('\n\n', SHORTEST_OPENING);
  if (end > 0 && end < SHORT_TEXT * 2) return text.slice(0, end);
  return text.length < SHORT_TEXT * 2
    ? text
    : `${text.slice(0, text.lastIndexOf(' ', SHORT_TEXT))} …`;
}

/** A publisher's text and what it cites, folded where long. */
export function Description(props: { text: string; references: string[] }): ReactNode {
  const { text, references } = props;
  const [isOpen, setOpen] = useState(false);
  const short = text.length > SHORT_TEXT ? opening(text) : text;
  const hidden = references.length - FEW_REFERENCES;
  const more = short === text ? `Show ${formatNumber(hidden)} more references` : 'Read all';
  return (
    <div className="flex max-w-3xl min-w-0 flex-col items-start gap-2 empty:hidden">
      {text && (
        <div className="max-w-full">
          <Markdown>{isOpen ? text : short}</Markdown>
        </div>
      )}
      {references.length > 0 && (
        <ul aria-label="References" className={clsx('flex flex-col gap-1', text && 'mt-1')}>
          {references.slice(0, isOpen ? undefined : FEW_REFERENCES).map((href) => (
            <li key={href}>
              <ExternalLink href={href}>
                {shorten(href.replace(/^https?:\/\//, ''), LONGEST_LINK)}
              </ExternalLink>
            </li>
          ))}
        </ul>
      )}
      {(short !== text || hidden > 0) && (
        <Button size="small" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show less' : more}
        </Button>
      )}
    </div>
  );
}
