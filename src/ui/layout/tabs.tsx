import { clsx } from 'clsx';
import { Tabs as Radix } from 'radix-ui';
import { type ReactNode, type RefObject, useEffect, useRef, useState } from 'react';
import { NavLink, useLocation } from 'react-router';
import { formatNumber } from '#src/ui/text/format.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { Boundary } from './boundary.tsx';
import { Skeleton } from './states.tsx';

// On a laptop, twelve tabs or more share out what room there is, so that a domain's fit one line.
const BAR = clsx(
  'fade-overflow relative flex overflow-x-auto shadow-[inset_0_-1px_var(--border)] md:max-[90rem]:flex-wrap print:hidden',
  'gap-x-2 min-[90rem]:max-[100rem]:has-[>:nth-child(12)]:gap-x-0 ' +
    'min-[90rem]:max-[100rem]:has-[>:nth-child(12)]:*:grow ' +
    'min-[90rem]:max-[100rem]:has-[>:nth-child(12)]:*:px-1',
);
const TAB =
  'flex h-9 shrink-0 items-center justify-center gap-1 border-b-2 border-transparent ' +
  'px-1.5 font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-text ' +
  'aria-selected:border-accent aria-selected:text-text ' +
  'aria-[current=page]:border-accent aria-[current=page]:text-text';

/** The parameters that belong to a page; all others belong to the tab that is open. */
const PAGE_PARAMS = ['start', 'end', 'at', 'vendor', 'range', 'query', 'value', 'attribute'];

/** Keeps the open tab in the middle of a bar that scrolls, also as counts arrive and widen it. */
function useOpenTabInView<Bar extends HTMLElement>(
  open: string | undefined,
): RefObject<Bar | null> {
  const ref = useRef<Bar>(null);
  useEffect(() => {
    const bar = ref.current;
    const tab = bar?.querySelector<HTMLElement>('[aria-selected=true], [aria-current=page]');
    if (!bar || !tab || !open) return undefined;
    const observer = new ResizeObserver(() => {
      bar.scrollLeft = tab.offsetLeft - (bar.clientWidth - tab.offsetWidth) / 2;
    });
    for (const element of [bar, ...bar.children]) observer.observe(element);
    return () => observer.disconnect();
  }, [open]);
  return ref;
}

export function TabCount({ count }: { count: number | undefined }): ReactNode {
  if (count === undefined) return null;
  return (
    <span
      className={clsx(
        'text-xs text-muted tabular-nums',
        count > 0 ? 'rounded bg-surface-hover px-1 leading-4.5' : 'font-normal',
      )}
    >
      {formatNumber(count)}
    </span>
  );
}

export interface Tab {
  id: string;
  label: ReactNode;
  count?: number;
  /** It is left out of the bar unless it is open. */
  folded?: boolean;
  content: ReactNode;
}

interface TabsProps {
  label: string;
  tabs: Tab[];
  /** The id of the tab that is open until one is chosen, if not the first. */
  initial?: string;
  /** Draws the line under the bar that stands for the folded tabs, each with its address. */
  fold?: (folded: { id: string; to: string }[]) => ReactNode;
}

/** The open tab is kept in the URL as `?tab=`, and only its content is rendered. */
export function Tabs({ label, tabs, initial, fold }: TabsProps): ReactNode {
  const [params, change] = useUrlState();
  // A tab that folded as it was left would move the others under the pointer.
  const [left, setLeft] = useState<string[]>([]);
  const open = tabs.find((tab) => tab.id === (params.get('tab') ?? initial)) ?? tabs[0];
  const bar = useOpenTabInView<HTMLDivElement>(open?.id);
  if (!open) return null;

  function select(id: string): void {
    const ofTab = [...params.keys()].filter((name) => !PAGE_PARAMS.includes(name));
    if (open) setLeft([...left, open.id]);
    change({ ...Object.fromEntries(ofTab.map((name) => [name, undefined])), tab: id });
  }

  function addressOf(id: string): string {
    const ofPage = [...params].filter(([name]) => PAGE_PARAMS.includes(name));
    return `?${new URLSearchParams([...ofPage, ['tab', id]])}`;
  }

  const shown = tabs.filter((tab) => !tab.folded || tab === open || left.includes(tab.id));
  const folded = tabs.filter((tab) => !shown.includes(tab));
  return (
    <Radix.Root value={open.id} onValueChange={select} activationMode="manual" className="min-w-0">
      <Radix.List ref={bar} aria-label={label} className={BAR}>
        {shown.map((tab) => (
          <Radix.Trigger key={tab.id} value={tab.id} className={TAB}>
            {tab.label} <TabCount count={tab.count} />
          </Radix.Trigger>
        ))}
      </Radix.List>
      {folded.length > 0 && fold?.(folded.map(({ id }) => ({ id, to: addressOf(id) })))}
      <Radix.Content
        key={open.id}
        value={open.id}
        tabIndex={-1}
        className="mt-4 flex flex-col gap-4 outline-none"
      >
        <Boundary fallback={<Skeleton className="h-64" />}>{open.content}</Boundary>
      </Radix.Content>
    </Radix.Root>
  );
}

interface LinkTabsProps {
  label: string;
  links: { to: string; label: string; count?: number }[];
}

/** Looks like tabs, but each is a page with a path of its own. */
export function LinkTabs({ label, links }: LinkTabsProps): ReactNode {
  const bar = useOpenTabInView(useLocation().pathname);
  return (
    <nav ref={bar} data-link-tabs aria-label={label} className={BAR}>
      {links.map((link) => (
        <NavLink key={link.to} to={link.to} end className={TAB}>
          {link.label} <TabCount count={link.count} />
        </NavLink>
      ))}
    </nav>
  );
}
