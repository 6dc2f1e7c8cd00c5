import { Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'react-router';
import { pages } from '#contract/pages.ts';
import { NAV_SECTIONS, type NavItem, useContributions } from '#src/entity/feature.ts';
import { Logo } from '#src/ui/layout/logo.tsx';
import { formatNumber } from '#src/ui/text/format.ts';
import { preloadPage } from './preload.ts';
import { UserMenu } from './user-menu.tsx';

const SETTINGS: NavItem = {
  section: 'Workspace',
  label: 'Settings',
  to: pages.settings(),
  icon: Settings,
};

const UNTITLED: NavItem['section'][] = ['Home', 'Workspace'];

export function useNavItems(): NavItem[] {
  const items = useContributions('nav');
  const all = useContributions('settings').length > 0 ? [...items, SETTINGS] : items;
  return NAV_SECTIONS.flatMap((section) => all.filter((item) => item.section === section));
}

function WaitingCount({ useCount }: { useCount: () => number | undefined }): ReactNode {
  const count = useCount();
  if (!count) return null;
  return (
    <span className="ml-auto rounded-full bg-accent-soft px-1.5 text-xs leading-4.5 text-accent tabular-nums">
      {formatNumber(count)}
    </span>
  );
}

export function Sidebar({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const { pathname } = useLocation();
  const items = useNavItems();
  // /attack-surface/cves is beneath /attack-surface too; the longest path wins.
  const [current] = items
    .filter(({ to }) => pathname === to || pathname.startsWith(`${to}/`))
    .toSorted((a, b) => b.to.length - a.to.length);
  const sections = [...new Set(items.map((item) => item.section))];

  return (
    <div className="flex h-full flex-col border-r bg-surface-sunken">
      <Link
        to={pages.home()}
        onClick={onNavigate}
        className="flex h-12 shrink-0 items-center px-3.5 -outline-offset-4"
      >
        <Logo />
      </Link>
      <nav aria-label="Main" className="flex flex-1 flex-col gap-2.5 overflow-y-auto p-2">
        {sections.map((section) => (
          <div key={section} className="flex flex-col last:mt-auto">
            {!UNTITLED.includes(section) && (
              <p className="px-2 pb-0.5 text-xs text-muted">{section}</p>
            )}
            {items
              .filter((item) => item.section === section)
              .map((item) => (
                <Link
                  key={item.to}
                  to={item.to}
                  onClick={onNavigate}
                  onPointerEnter={() => preloadPage(item.to)}
                  onFocus={() => preloadPage(item.to)}
                  aria-current={item === current ? 'page' : undefined}
                  className="nav-link pointer-fine:h-6.5"
                >
                  <item.icon />
                  {item.label}
                  {item.useCount && <WaitingCount useCount={item.useCount} />}
                </Link>
              ))}
          </div>
        ))}
      </nav>
      <UserMenu />
    </div>
  );
}
