import { clsx } from 'clsx';
import {
  CircleAlert,
  CircleSlash,
  FileQuestionMark,
  Inbox,
  Lock,
  type LucideIcon,
  RotateCw,
  SearchCheck,
  SearchX,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { errorMessage } from '#src/ui/text/format.ts';
import { Notice } from './notice.tsx';

const KINDS = {
  'nothing-yet': { icon: Inbox, look: 'bg-accent-soft text-accent' },
  'no-match': { icon: SearchX, look: 'bg-surface-hover text-muted' },
  'nothing-found': { icon: SearchCheck, look: 'border text-muted' },
  'not-checked': { icon: CircleSlash, look: 'border border-dashed border-current text-warning' },
  failed: { icon: CircleAlert, look: 'bg-current/10 text-danger' },
  forbidden: { icon: Lock, look: 'bg-surface-hover text-muted' },
  missing: { icon: FileQuestionMark, look: 'bg-surface-hover text-muted' },
};

interface StateProps {
  kind?: keyof typeof KINDS;
  icon?: LucideIcon;
  title: string;
  /** The button that leads on. */
  action?: ReactNode;
  children?: ReactNode;
}

/** Stands where rows or a chart would, and says why there are none. */
export function State(props: StateProps): ReactNode {
  const { kind = 'nothing-yet', icon: Icon = KINDS[kind].icon, title, action, children } = props;
  return (
    <div
      role={kind === 'failed' ? 'alert' : undefined}
      className="mx-auto flex max-w-lg flex-col items-center px-4 py-10 text-center text-pretty wrap-anywhere"
    >
      <span className={clsx('mb-3 grid size-9 place-items-center rounded-lg', KINDS[kind].look)}>
        <Icon />
      </span>
      <p className="text-base font-medium">{title}</p>
      {children && <div className="mt-1 text-muted">{children}</div>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function HomeButton(): ReactNode {
  return <ButtonLink to={pages.home()}>Go to the overview</ButtonLink>;
}

interface FailureProps {
  error: Error;
  retry: () => unknown;
}

export function Failed({ error, retry }: FailureProps): ReactNode {
  const code = 'code' in error ? error.code : undefined;
  if (code === 'not_found' || code === 'forbidden') {
    const missing = code === 'not_found';
    return (
      <State
        kind={missing ? 'missing' : 'forbidden'}
        title={missing ? 'Not found' : 'You may not see this'}
        action={<HomeButton />}
      >
        {errorMessage(error)}
      </State>
    );
  }
  const action = (
    <Button icon={RotateCw} onClick={() => retry()}>
      Retry
    </Button>
  );
  return (
    <State kind="failed" title="This could not be loaded" action={action}>
      {errorMessage(error)}
    </State>
  );
}

function SmallRetry({ retry }: Pick<FailureProps, 'retry'>): ReactNode {
  return (
    <Button size="small" onClick={() => retry()}>
      Retry
    </Button>
  );
}

/** Above data that stays on screen although its refresh failed. */
export function Stale({ error, retry }: FailureProps): ReactNode {
  return (
    <Notice tone="warning" action={<SmallRetry retry={retry} />}>
      This may be out of date. {errorMessage(error)}
    </Notice>
  );
}

/** Give it the size of what it stands for. */
export function Skeleton({ className = 'h-24' }: { className?: string }): ReactNode {
  return (
    <span
      data-loading
      className={clsx(
        'block animate-pulse [animation-delay:500ms] rounded bg-surface-hover',
        className,
      )}
    />
  );
}

/** Stands for a part that is still to come, and may turn out to draw nothing. */
export function Unseen(): ReactNode {
  return <template data-loading />;
}

/** The part of a query's result that decides what is drawn. */
export interface Loadable<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch: () => unknown;
}

interface LoadedProps<Data> {
  query: Loadable<Data>;
  skeleton?: ReactNode;
  /** For a slim part without a title: its failure is one line that starts with this. */
  name?: string;
  children: (data: Data) => ReactNode;
}

/** Draws a query's data, or that it is loading, failed, stale, forbidden or missing. */
export function Loaded<Data>({ query, skeleton, name, children }: LoadedProps<Data>): ReactNode {
  const { data, error, refetch } = query;
  if (data === undefined) {
    if (!error) return skeleton ?? <Skeleton />;
    if (!name) return <Failed error={error} retry={refetch} />;
    return (
      <Notice tone="danger" action={<SmallRetry retry={refetch} />}>
        {name} could not be loaded. {errorMessage(error)}
      </Notice>
    );
  }
  return (
    <>
      {error && <Stale error={error} retry={refetch} />}
      {children(data)}
    </>
  );
}
