import { clsx } from 'clsx';
import {
  ArrowDownLeft,
  ArrowUpRight,
  Ban,
  File,
  Globe,
  Lock,
  type LucideIcon,
  Search,
  Siren,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { EventRecord } from '#contract/routes/intel/events.ts';
import type { Classification } from '#contract/terms/classification.ts';
import { EVENT_LABELS, type EventWay, subjectOf } from '#contract/terms/events.ts';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Badge } from '#src/ui/text/badge.tsx';
import { formatBytes, revealHidden, shorten } from '#src/ui/text/format.ts';
import { MachineLink, PeerLink } from './machine-link.tsx';

const ICONS: Record<EventWay, LucideIcon> = {
  query: Search,
  answer: Search,
  tls: Lock,
  http: Globe,
  out: ArrowUpRight,
  in: ArrowDownLeft,
  file: File,
  alert: Siren,
};
const MOST_ADDRESSES = 3;

export function EventWayLabel({ way }: { way: EventWay }): ReactNode {
  const Icon = ICONS[way];
  return (
    <span
      className={clsx(
        'inline-flex items-center gap-1.5 whitespace-nowrap',
        way === 'alert' ? 'font-medium text-danger' : 'text-muted',
      )}
    >
      <Icon className="size-3.5 shrink-0" />
      {EVENT_LABELS[way]}
    </span>
  );
}

function Detail({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <span className="inline-flex max-w-full items-center gap-1.5 text-xs">
      <span className="shrink-0 text-muted">{label}</span>
      <span className="min-w-0">{children}</span>
    </span>
  );
}

function Fingerprints({ event }: { event: EventRecord }): ReactNode {
  const { sha256, sha1, md5, certificate, ja3, ja4 } = event;
  const fingerprints = {
    'SHA-256': sha256,
    'SHA-1': sha1,
    MD5: md5,
    // Old Zeek logs have only an id of their own for a certificate.
    Certificate: certificate && /^[\da-f]+$/.test(certificate) ? certificate : null,
    JA3: ja3,
    JA4: ja4,
  };
  return Object.entries(fingerprints).map(
    ([label, value]) =>
      value && (
        <Detail key={label} label={label}>
          <ValueLink value={value} common>
            <span title={value} className="font-mono">
              {shorten(value, 13)}
            </span>
          </ValueLink>
        </Detail>
      ),
  );
}

/** What an event was about. Every value in it pivots. */
export function EventSubject(props: { event: EventRecord; verdict?: Classification }): ReactNode {
  const { event, verdict } = props;
  const { way, url, port, signature } = event;
  const subject = subjectOf(event);
  const isLookup = way === 'query' || way === 'answer';
  const others = event.addresses.filter((each) => each !== subject);

  return (
    <span className="flex min-h-6 min-w-0 flex-wrap items-center gap-x-2">
      {signature && <span className="font-medium wrap-anywhere">{revealHidden(signature)}</span>}
      {event.inbound && way !== 'in' && <span className="text-muted">from</span>}
      {subject && <PeerLink value={subject} at={event.time} verdict={verdict} />}
      {event.blocked && <Badge icon={Ban}>Blocked</Badge>}
      {others.slice(0, MOST_ADDRESSES).map((each) => (
        <Detail key={each} label={isLookup ? '→' : 'at'}>
          <ValueLink value={each} common />
        </Detail>
      ))}
      {others.length > MOST_ADDRESSES && (
        <span title={others.slice(MOST_ADDRESSES).join(', ')} className="text-xs text-muted">
          +{others.length - MOST_ADDRESSES}
        </span>
      )}
      {port !== null && !isLookup && !url && (
        <span className="text-xs text-muted">port {port}</span>
      )}
      <Fingerprints event={event} />
    </span>
  );
}

function Bytes({ event: { bytesSent, bytesReceived } }: { event: EventRecord }): ReactNode {
  const parts = [
    bytesSent && `${formatBytes(bytesSent)} sent`,
    bytesReceived && `${formatBytes(bytesReceived)} received`,
  ];
  return parts.filter(Boolean).join(', ');
}

interface EventRowProps {
  event: EventRecord;
  verdict?: Classification;
  /** For a list of several machines' events. */
  withMachine?: boolean;
  /** Drawn in place of the time of day. */
  time?: ReactNode;
  /** Drawn at the end of the row. */
  children?: ReactNode;
}

/** One event, in a `List`. It shows the time of day, so the list's heading should name the day. */
export function EventRow(props: EventRowProps): ReactNode {
  const { event, verdict, withMachine, time, children } = props;
  return (
    <li className="flex min-h-8 flex-wrap items-start gap-x-3 px-4 py-1 hover:bg-surface-sunken">
      <time
        dateTime={event.time}
        title={`Seen by ${event.source}`}
        className="w-15 leading-6 tabular-nums"
      >
        {time ?? event.time.slice(11, 19)}
      </time>
      {withMachine && <MachineLink address={event.machine} at={event.time} />}
      <span className="flex h-6 w-26">
        <EventWayLabel way={event.way} />
      </span>
      <span className="min-w-0 flex-1 basis-56">
        <EventSubject event={event} verdict={verdict} />
      </span>
      <span className="text-xs leading-6 text-muted tabular-nums empty:hidden">
        <Bytes event={event} />
      </span>
      {children}
    </li>
  );
}
