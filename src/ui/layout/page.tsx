import { ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link } from 'react-router';
import { type Loadable, Loaded, Skeleton } from './states.tsx';

interface Crumb {
  label: string;
  to?: string;
}

interface PageProps {
  title: string;
  /** Drawn in place of the plain title. */
  heading?: ReactNode;
  /** What is above this page: its section of the sidebar, then any parent pages. */
  crumbs: Crumb[];
  /** Badges beside the title. */
  badges?: ReactNode;
  description?: ReactNode;
  /** At most one is primary. The command palette offers them too. */
  actions?: ReactNode;
  children?: ReactNode;
}

export function useDocumentTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Spoor`;
  }, [title]);
}

function Breadcrumb({ crumbs, current }: { crumbs: Crumb[]; current: string }): ReactNode {
  return (
    <nav aria-label="Breadcrumb">
      <ol className="flex h-6 items-center gap-1 overflow-x-clip text-xs [overflow-clip-margin:4px] whitespace-nowrap text-muted">
        {crumbs.map(({ label, to }) => (
          <li key={label} className="flex max-w-[45%] shrink-0 items-center gap-1">
            {to ? (
              <Link to={to} className="truncate py-1 hover:text-text">
                {label}
              </Link>
            ) : (
              <span className="truncate">{label}</span>
            )}
            <ChevronRight className="size-3" />
          </li>
        ))}
        <li aria-current="page" className="max-w-80 truncate">
          {current}
        </li>
      </ol>
    </nav>
  );
}

/** The frame of every page. Its children are stacked with even gaps. */
export function Page(props: PageProps): ReactNode {
  const { title, heading, crumbs, badges, description, actions, children } = props;
  useDocumentTitle(title);
  return (
    <div className="mx-auto flex max-w-[100rem] flex-col gap-5 px-4 pt-3 pb-12 md:px-6">
      <header>
        <Breadcrumb crumbs={crumbs} current={title} />
        <div className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2">
          <div className="flex min-w-0 flex-wrap items-center gap-x-3 gap-y-1">
            <h1 className="min-w-0 text-xl font-semibold tracking-tight wrap-anywhere">
              {heading ?? title}
            </h1>
            {badges}
          </div>
          {actions && (
            <div data-page-actions className="flex flex-wrap items-center gap-2 print:hidden">
              {actions}
            </div>
          )}
        </div>
        {description && <div className="mt-1 max-w-3xl text-muted max-sm:mt-2">{description}</div>}
      </header>
      {children}
    </div>
  );
}

export function PageSkeleton(): ReactNode {
  return (
    <div className="mx-auto max-w-[100rem] px-4 pt-4 md:px-6">
      <Skeleton className="h-4 w-32" />
      <Skeleton className="mt-2 h-7 w-56" />
      <Skeleton className="mt-5 h-64" />
    </div>
  );
}

interface LoadedPageProps<Data> {
  query: Loadable<Data>;
  /** The title and breadcrumb to show if the object cannot be loaded. */
  title: string;
  crumbs: Crumb[];
  children: (data: Data) => ReactNode;
}

/** For a page about one object, whose `Page` can be drawn only once that has loaded. */
export function LoadedPage<Data>({ query, children, ...frame }: LoadedPageProps<Data>): ReactNode {
  const content = (
    <Loaded query={query} skeleton={<PageSkeleton />}>
      {children}
    </Loaded>
  );
  return query.error && query.data === undefined ? <Page {...frame}>{content}</Page> : content;
}
