import { FileUp, Globe, ListChecks, type LucideIcon, Radar, ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { pages } from '#contract/pages.ts';
import { useRead } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { useContact } from '#src/entity/contact.ts';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { State } from '#src/ui/layout/states.tsx';
import { useStored, writeStored } from '#src/ui/stored.ts';
import { OfflineStarts } from './offline-starts.tsx';
import { useOwnNames } from './own-seeds.ts';

const OPEN_DATABASES_INSIGHT = 301;

interface Step {
  icon: LucideIcon;
  title: string;
  text: string;
  button: string;
  to: string;
}

const STEPS = {
  domain: {
    icon: Globe,
    title: 'Start from your domain',
    text: 'One name is enough to find your hosts, their look-alikes and the first things to fix.',
    button: 'Enter your domains',
    to: pages.start('domains'),
  },
  consent: {
    icon: Globe,
    title: 'Choose whether Spoor may ask about your domains',
    text: 'Until you do, nothing leaves this machine, and they are looked for only in what you import.',
    button: 'See who would be asked',
    to: pages.start('domains'),
  },
  log: {
    icon: FileUp,
    title: 'Add your resolver’s log to learn which machines reach a look-alike',
    text: 'Spoor reads Pi-hole, dnsmasq, Unbound, BIND, Zeek, Suricata and more.',
    button: 'Import a log',
    to: pages.data(),
  },
  scan: {
    icon: Radar,
    title: 'Add a port scan to learn what is open to the internet',
    text: 'Spoor scans no ports itself. Run nmap -sV -oX scan.xml against your hosts from outside.',
    button: 'Import a scan',
    to: pages.data(),
  },
  report: {
    icon: ScrollText,
    title: 'Add a threat report to learn whether it touches you',
    text: 'Its indicators are matched against all that your logs have seen.',
    button: 'Import a report',
    to: pages.data(),
  },
  fixes: {
    icon: ListChecks,
    title: 'Give each fix an owner',
    text: 'Your logs, scans and intelligence are all in place.',
    button: 'Open the fixes',
    to: pages.fixes(),
  },
} satisfies Record<string, Step>;

/** The first step that is still to do, once that is known. */
function useNextStep({
  offersConsent,
}: {
  offersConsent: boolean;
}): keyof typeof STEPS | undefined {
  const names = useOwnNames().data;
  const contact = useContact().data;
  const matches = useRead('GET /api/v1/matches', { size: 1 }).data;
  const surface = useRead('GET /api/v1/attack-surface/summary', {}).data;
  const isAdmin = useCan('admin');
  if (!names || !contact || !matches || !surface) return undefined;

  if (names.length === 0 && surface.assets === 0) return 'domain';
  if (offersConsent && contact.level === null && !contact.offline && isAdmin) return 'consent';
  if (matches.sensors.length === 0) return 'log';
  const ports = surface.insights.find(({ id }) => id === OPEN_DATABASES_INSIGHT);
  if (!ports?.checkedAssets) return 'scan';
  return matches.indicators === 0 ? 'report' : 'fixes';
}

function StepPanel({ step, children }: { step: Step; children?: ReactNode }): ReactNode {
  const { icon: Icon, title, text, button, to } = step;
  return (
    <section
      aria-label="Next step"
      className="flex flex-wrap items-center gap-x-4 gap-y-3 rounded-lg border p-4"
    >
      <span className="grid size-9 place-items-center rounded-lg bg-accent-soft text-accent max-sm:hidden">
        <Icon />
      </span>
      <div className="min-w-0 flex-1 basis-64">
        <p className="text-xs font-medium text-accent">Next step</p>
        <h2 className="text-base font-semibold">{title}</h2>
        <p className="text-muted">{text}</p>
      </div>
      <div className="flex flex-wrap gap-2">
        {children}
        <ButtonLink variant="primary" to={to}>
          {button}
        </ButtonLink>
      </div>
    </section>
  );
}

/** Ends the page of first results, whose top already offers the consent. */
export function NextStep(): ReactNode {
  const name = useNextStep({ offersConsent: false });
  const canAct = useCan('analyst');
  return name && canAct && <StepPanel step={STEPS[name]} />;
}

/** Leads a new workspace to its first results. Once there is data, it can be hidden. */
export function NextStepOnOverview(): ReactNode {
  const name = useNextStep({ offersConsent: true });
  const sources = useRead('GET /api/v1/sources', { size: 1 }).data;
  const demo = useRead('GET /api/v1/demo', {}).data;
  const isHidden = useStored('next-step') === 'hidden';
  const canAct = useCan('analyst');
  if (!name || name === 'fixes' || !sources || demo?.state !== 'absent') return null;

  if (sources.total === 0) {
    if (!canAct) {
      return <State title="No data yet">What your analysts import will show here.</State>;
    }
    return (
      <StepPanel step={STEPS[name]}>
        <OfflineStarts />
      </StepPanel>
    );
  }
  if (isHidden || !canAct) return null;
  return (
    <StepPanel step={STEPS[name]}>
      <Button variant="ghost" onClick={() => writeStored('next-step', 'hidden')}>
        Hide
      </Button>
    </StepPanel>
  );
}
