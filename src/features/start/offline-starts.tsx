import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { pages } from '#contract/pages.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { Button } from '#src/ui/controls/button.tsx';

/** The two ways to begin for which nothing leaves the machine. */
export function OfflineStarts(): ReactNode {
  const demo = useRead('GET /api/v1/demo', {}).data;
  const load = useEdit('POST /api/v1/demo');
  const navigate = useNavigate();
  const isAdmin = useCan('admin');

  function loadDemo(): void {
    load.run({});
    void navigate(pages.home());
  }
  return (
    <>
      <ImportButton />
      {isAdmin && demo?.state === 'absent' && (
        <Button icon={FlaskConical} busy={Boolean(load.pending)} onClick={loadDemo}>
          Load demo data
        </Button>
      )}
    </>
  );
}
