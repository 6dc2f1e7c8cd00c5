import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import type {
  LookAlikeRecord,
  LookAlikeSignRecord,
} from '#contract/routes/attack-surface/look-alikes.ts';
import { isUnderWay } from '#contract/terms/live.ts';
import { LOOK_ALIKE_SIGN_LABELS, type LookAlikeSign } from '#contract/terms/look-alikes.ts';
import { useRead } from '#src/api/hooks.ts';
import { useContact } from '#src/entity/contact.ts';
import { TouchButton } from '#src/entity/live/touch-button.tsx';
import { useAnswers } from '#src/entity/live/use-answers.ts';
import { MachineLink } from '#src/entity/machine/machine-link.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { copyText } from '#src/ui/controls/copy.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { Loaded, Skeleton } from '#src/ui/layout/states.tsx';
import { Dialog, DialogButtons } from '#src/ui/overlays/dialog.tsx';
import { formatNumber, revealHidden } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { MarkButtons, type Marker } from './marking.tsx';
import { MarkedName, reasonsOf, StateBadge } from './parts.tsx';

const POLL_MS = 3000;
const PLAIN_VALUES: LookAlikeSign[] = ['our-trackers', 'reported'];

function SignFact({ name, found }: { name: string; found: LookAlikeSignRecord }): ReactNode {
  const { sign, at, values, total } = found;
  function draw(value: string): ReactNode {
    if (sign === 'reached') return <MachineLink address={value} at={at} query={name} />;
    if (PLAIN_VALUES.includes(sign)) return revealHidden(value);
    return <ValueLink value={value} kind={sign === 'certificate' ? 'certificate' : undefined} />;
  }
  return (
    <Fact label={LOOK_ALIKE_SIGN_LABELS[sign]}>
      <ul>
        {values.map((value) => (
          <li key={value}>{draw(value)}</li>
        ))}
      </ul>
      {values.length === 0 ? (
        <Time value={at} precision="day" />
      ) : (
        <span className="text-xs text-muted">
          {total > values.length && `And ${formatNumber(total - values.length)} more. `}
          Last seen <Time value={at} age="only" />
        </span>
      )}
    </Fact>
  );
}

function PageFact({ name }: { name: string }): ReactNode {
  const contact = useContact().data;
  const { data: answers, error } = useAnswers(name, false);
  const asked = answers?.results.filter(({ touches, state }) => touches && state !== 'not-asked');
  const page = asked?.find(({ provider }) => provider === 'live-page');

  function describe(): ReactNode {
    if (error) return <span className="text-danger">{error.message}</span>;
    if (!page) return 'Not fetched. Spoor does so only on your click.';
    if (isUnderWay(page.state)) return 'Fetching…';
    if (page.message) return <span className="text-danger">{revealHidden(page.message)}</span>;
    return (
      <>
        Fetched <Time value={page.answeredAt} age="only" />
      </>
    );
  }
  return (
    <Fact label="Its page">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <output>{describe()}</output>
        {answers && (
          <TouchButton query={name} answers={answers} allowed={contact?.level === 'target'}>
            Fetch page
          </TouchButton>
        )}
      </div>
    </Fact>
  );
}

function RegistrarFact({ name }: { name: string }): ReactNode {
  return (
    <Fact label="Registrar">
      <Loaded
        query={useRead('GET /api/v1/look-alikes/report', { name }, { poll: POLL_MS })}
        name="The abuse report"
        skeleton={<Skeleton className="h-6 w-64" />}
      >
        {({ registrar, email, telephone, text }) => (
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <span>
              {revealHidden([registrar, email, telephone].filter(Boolean).join(' · ')) ||
                'Not known'}
            </span>
            <Button
              size="small"
              icon={Copy}
              onClick={() => copyText(text, 'Copied the abuse report')}
            >
              Copy abuse report
            </Button>
          </div>
        )}
      </Loaded>
    </Fact>
  );
}

interface Props {
  opened: LookAlikeRecord;
  mark: Marker['mark'];
  onClose: () => void;
}

export function LookAlikeDialog({ opened, mark, onClose }: Props): ReactNode {
  const { name } = opened;
  // A fetched page adds signs while the dialog is open.
  const latest = useRead('GET /api/v1/look-alikes', { name }, { poll: POLL_MS });
  const row = latest.data?.results[0] ?? opened;
  const { markedOn, markedBy } = row;

  return (
    <Dialog wide title={name} onClose={onClose}>
      <div className="rounded-md border bg-surface-sunken px-3 py-2">
        <div className="text-lg">
          <MarkedName row={row} />
        </div>
        <div className="text-muted">
          Like <span className="font-mono text-text">{row.resembles}</span>:{' '}
          {reasonsOf(row).join(', ').toLowerCase()}
        </div>
      </div>
      <Facts>
        <Fact label="State">
          <StateBadge row={row} /> {markedBy && `by ${markedBy}`}
          {markedOn && markedOn !== name && `, with all of ${markedOn}`}
        </Fact>
        {row.signs.map((found) => (
          <SignFact key={found.sign} name={name} found={found} />
        ))}
        <Fact label="First seen">
          <Time value={row.firstSeen} precision="day" />
        </Fact>
        <Fact label="Sources">{revealHidden(row.sources.join(', '))}</Fact>
        <Fact label="Lookup">
          <ValueLink value={name} />
        </Fact>
        <PageFact name={name} />
        <RegistrarFact name={name} />
      </Facts>
      <DialogButtons>
        <MarkButtons rows={[row]} mark={mark} onDone={onClose} />
      </DialogButtons>
    </Dialog>
  );
}
