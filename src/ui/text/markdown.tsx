import type { ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import { Link } from 'react-router';
import remarkGfm from 'remark-gfm';
import { isOwnPath } from '#contract/own-path.ts';
import { ExternalLink } from './external-link.tsx';
import './markdown.css';

const components: Components = {
  a({ href = '', children, node }) {
    if (isOwnPath(href)) {
      return (
        <Link to={href} className="link">
          {children}
        </Link>
      );
    }
    // A bare address in a report is as likely an indicator as a reference.
    const isBare = node?.children.some((child) => 'value' in child && href.endsWith(child.value));
    return isBare ? children : <ExternalLink href={href}>{children}</ExternalLink>;
  },
  img: ({ alt }) => alt,
  // The page and its sections own the first two levels.
  h1: 'h3',
  h2: 'h3',
};

/** Raw HTML shows as text, images are never loaded, and only written-out HTTP links are links. */
export function Markdown({ children }: { children: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
        {children}
      </ReactMarkdown>
    </div>
  );
}
