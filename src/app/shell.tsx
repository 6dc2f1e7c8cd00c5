import { Menu } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Outlet, useLocation } from 'react-router';
import { lazyPart, useContributions } from '#src/entity/feature.ts';
import { Button, IconButton } from '#src/ui/controls/button.tsx';
import { Boundary } from '#src/ui/layout/boundary.tsx';
import { PageSkeleton } from '#src/ui/layout/page.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { Modal } from '#src/ui/overlays/dialog.tsx';
import { Key } from '#src/ui/text/badge.tsx';
import { useShortcut } from '#src/ui/use-shortcut.ts';
import { preloadLookup } from './preload.ts';
import { SearchBox } from './search-box.tsx';
import { MODIFIER_KEY, ShortcutsDialog } from './shortcuts-dialog.tsx';
import { Sidebar } from './sidebar.tsx';
import { ThemeMenu } from './theme-menu.tsx';

const Palette = lazyPart(() => import('./palette.tsx'), 'Palette');

function PaletteButton(): ReactNode {
  const show = useDialog();
  const button = useRef<HTMLButtonElement>(null);

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key !== 'k' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (!document.querySelector('[role=dialog]')) button.current?.click();
    }
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, []);

  return (
    <Button
      ref={button}
      variant="ghost"
      className="ml-auto px-2! max-sm:hidden"
      onClick={() => show((close) => <Palette onClose={close} />)}
    >
      Commands <Key>{MODIFIER_KEY} K</Key>
    </Button>
  );
}

function TopBar(): ReactNode {
  const show = useDialog();
  const openDrawer = (): void =>
    show((close) => (
      <Modal title="Navigation" onClose={close} className="inset-y-0 left-0 w-64 shadow-overlay">
        <Sidebar onNavigate={close} />
      </Modal>
    ));
  return (
    <header className="sticky top-0 z-30 flex h-12 items-center gap-2 border-b bg-surface px-2 md:px-4 lg:pl-6 print:hidden">
      <IconButton icon={Menu} label="Open navigation" onClick={openDrawer} className="lg:hidden" />
      <SearchBox />
      <PaletteButton />
      <ThemeMenu />
    </header>
  );
}

export function Shell(): ReactNode {
  const { pathname } = useLocation();
  const banners = useContributions('banners');
  const show = useDialog();
  useShortcut('?', () => show((close) => <ShortcutsDialog onClose={close} />));

  useEffect(preloadLookup, []);

  // A new page takes focus, as it would after a full load, so that screen readers announce it.
  const main = useRef<HTMLElement>(null);
  const shownPath = useRef(pathname);
  useEffect(() => {
    if (shownPath.current !== pathname) main.current?.focus({ preventScroll: true });
    shownPath.current = pathname;
  }, [pathname]);

  return (
    <div className="lg:pl-52 print:pl-0">
      <a
        href="#main"
        className="floating fixed top-2 left-2 px-3 py-1.5 font-medium not-focus:sr-only"
      >
        Skip to content
      </a>
      <aside
        aria-label="Sidebar"
        className="fixed inset-y-0 left-0 w-52 max-lg:hidden print:hidden"
      >
        <Sidebar />
      </aside>
      <TopBar />
      <main id="main" ref={main} tabIndex={-1} className="outline-none">
        {banners.map(({ Content }, index) => (
          <Boundary key={index}>
            <Content />
          </Boundary>
        ))}
        <Boundary key={pathname} fallback={<PageSkeleton />}>
          <Outlet />
        </Boundary>
      </main>
    </div>
  );
}
