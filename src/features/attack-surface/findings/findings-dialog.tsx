import { ClipboardCopy } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Finding, FindingGroup, Fix } from '#contract/routes/attack-surface/findings.ts';
import { describeFix } from '#contract/terms/findings.ts';
import { ASSET_PRIORITY_LABELS } from '#contract/terms/inventory.ts';
import { useRead } from '#src/api/hooks.ts';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { Loaded, State } from '#src/ui/layout/states.tsx';
import { Dialog, DialogButtons } from '#src/ui/overlays/dialog.tsx';
import { countOf } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { Due } from '../badges.tsx';
import { surfacePage } from '../surface.ts';
import { FindingDetails, triagedFindings } from './finding-details.tsx';
import { copyTicket } from './ticket.ts';
import { TriageButtons, TriageMenu } from './triage.tsx';

const SHOWN_FINDINGS = 10;

export function FindingDialog({
  finding,
  onClose,
}: {
  finding: Finding;
  onClose: () => void;
}): ReactNode {
  const description = (
    <>
      {finding.fix}. First seen <Time value={finding.firstSeen} precision="day" />.
    </>
  );
  return (
    <Dialog
      wide
      title={`Finding on ${finding.asset.name}`}
      description={description}
      onClose={onClose}
    >
      <FindingDetails finding={finding} />
      <DialogButtons>
        <TriageButtons {...triagedFindings([finding])} onDone={onClose} />
      </DialogButtons>
    </Dialog>
  );
}

interface GroupDialogProps {
  title: string;
  vendor: number;
  group: FindingGroup;
  by: { insight: number } | { fix: string };
  /** Comes first among the buttons. */
  button?: ReactNode;
  onClose: () => void;
}

/** The open findings of an observation or a fix, with their evidence. */
export function GroupDialog({
  title,
  vendor,
  group,
  by,
  button,
  onClose,
}: GroupDialogProps): ReactNode {
  const { asset, owner, dueAt, criticality } = group;
  const input = { vendor, asset: asset.uuid, ...by, size: SHOWN_FINDINGS };
  const query = useRead('GET /api/v1/attack-surface/findings', input);
  const total = query.data?.total ?? group.findings;
  const description = (
    <>
      {countOf(total, 'open finding')} · <Due time={dueAt} prefix="Due " />
      {criticality !== 'NONE' && ` · ${ASSET_PRIORITY_LABELS[criticality]} criticality`}
    </>
  );
  return (
    <Dialog wide title={`${title} on ${asset.name}`} description={description} onClose={onClose}>
      {total > 0 && (
        <div className="flex flex-wrap gap-2">
          {button}
          <TriageButtons
            targets={[{ asset: asset.uuid, ...by }]}
            findings={total}
            owner={owner}
            onDone={onClose}
          />
        </div>
      )}
      <Loaded query={query}>
        {({ results }) => (
          <div className="divide-y border-t *:py-3 *:last:pb-0">
            {results.length === 0 && (
              <State kind="nothing-found" title="No finding is open here any more" />
            )}
            {results.map((finding) => (
              <FindingDetails
                key={finding.id}
                finding={finding}
                menu={<TriageMenu label={finding.title} {...triagedFindings([finding])} />}
              />
            ))}
          </div>
        )}
      </Loaded>
      {total > SHOWN_FINDINGS && (
        <ButtonLink to={surfacePage(vendor, '/findings', { asset: asset.name, ...by })}>
          All {countOf(total, 'finding')}
        </ButtonLink>
      )}
    </Dialog>
  );
}

export function FixDialog(props: { vendor: number; fix: Fix; onClose: () => void }): ReactNode {
  const { vendor, fix, onClose } = props;
  const button = (
    <Button variant="primary" icon={ClipboardCopy} onClick={() => copyTicket(vendor, fix)}>
      Copy as ticket
    </Button>
  );
  return (
    <GroupDialog
      title={describeFix(fix)}
      vendor={vendor}
      group={fix}
      by={{ fix: fix.fix }}
      button={button}
      onClose={onClose}
    />
  );
}
