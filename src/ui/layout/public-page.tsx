import type { ReactNode } from 'react';
import { Logo } from './logo.tsx';
import { useDocumentTitle } from './page.tsx';

interface PublicPageProps {
  title: string;
  description?: ReactNode;
  children: ReactNode;
}

/** The frame of a page for someone who is not signed in. */
export function PublicPage({ title, description, children }: PublicPageProps): ReactNode {
  useDocumentTitle(title);
  return (
    <main className="flex min-h-dvh flex-col items-center gap-6 bg-surface-sunken px-4 pt-[max(2rem,12dvh)] pb-8">
      <Logo />
      <div className="flex w-full max-w-100 flex-col gap-5 rounded-xl border bg-surface p-6">
        <div>
          <h1 className="text-lg font-semibold">{title}</h1>
          {description && <p className="mt-1 text-muted">{description}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}
