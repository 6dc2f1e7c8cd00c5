import { WifiOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { useContact } from '#src/entity/contact.ts';

function DemoOffer(): ReactNode {
  const demo = useRead('GET /api/v1/demo', {}).data;
  const load = useEdit('POST /api/v1/demo');
  if (demo?.state !== 'absent' || load.pending) return null;
  return (
    <button type="button" onClick={() => load.run({})} className="link h-6">
      Explore the demo
    </button>
  );
}

export function NoNetworkBanner(): ReactNode {
  const noNetwork = useContact().data?.noNetwork;
  const isAdmin = useCan('admin');
  if (!noNetwork) return null;
  return (
    <div
      aria-live="polite"
      className="flex min-h-8 flex-wrap items-center gap-x-4 border-b bg-warning/8 px-4 py-1 text-xs md:px-6 print:hidden"
    >
      <p className="flex flex-1 basis-64 items-center gap-2">
        <WifiOff className="size-3.5 text-warning" />
        <span>
          <strong className="font-semibold">The server cannot reach the internet.</strong> Stored
          data and imports still work.
        </span>
      </p>
      {isAdmin && (
        <>
          <Link to={pages.data('outbound')} className="link flex h-6 items-center">
            See what failed
          </Link>
          <DemoOffer />
        </>
      )}
    </div>
  );
}
