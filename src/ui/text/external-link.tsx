import { ArrowUpRight } from 'lucide-react';
import type { ReactNode } from 'react';

interface ExternalLinkProps {
  href: string | null | undefined;
  children?: ReactNode;
}

/** For references, never for indicators. Anything but an HTTP address stays plain text. */
export function ExternalLink({ href, children = href }: ExternalLinkProps): ReactNode {
  if (!href || !/^https?:\/\//i.test(href)) return children;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer" className="link wrap-anywhere">
      {children}
      <ArrowUpRight className="inline size-3" />
      <span className="sr-only"> (opens in a new tab)</span>
    </a>
  );
}
