import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { Finding } from '#contract/routes/attack-surface/findings.ts';
import { revealHidden } from '#src/ui/text/format.ts';
import { Time } from '#src/ui/text/time.tsx';
import { SeverityBadge } from '#src/ui/text/verdict.tsx';
import {
  CertaintyBadge,
  EvidenceAge,
  ExploitedBadge,
  NotInLatestScanBadge,
  StatusBadge,
  STATUSES,
} from '../badges.tsx';
import { ReachNote } from './reach-note.tsx';
import type { Triaged } from './triage.tsx';

export function triagedFindings(findings: Finding[]): Triaged {
  return {
    targets: findings.map(({ id }) => ({ finding: id })),
    findings: findings.length,
    statuses: findings.map(({ status }) => status),
    owner: findings[0]?.owner,
  };
}

function Decision({ finding: { decision, status } }: { finding: Finding }): ReactNode {
  if (!decision) return null;
  const { kind, by, at, expiresAt, reason } = decision;
  const lapse = kind === 'fixed' ? 'It was seen again after that.' : 'That has run out.';
  return (
    <p className="wrap-anywhere">
      {STATUSES[kind].label} by {by} on <Time value={at} precision="day" />
      {expiresAt && ` until ${expiresAt.slice(0, 10)}`}
      {reason ? `: “${reason}”` : '.'} {status === 'open' && lapse}
    </p>
  );
}

const EVENTS = { opened: 'Opened', fixed: 'Fixed', reopened: 'Reopened' };

function History({ finding: { history } }: { finding: Finding }): ReactNode {
  if (history.length < 2) return null;
  return (
    <ol aria-label="History" className="flex flex-wrap gap-x-2 text-muted">
      {history.map(({ event, at, by }, index) => (
        <li key={`${event} ${at}`}>
          {index > 0 && <span aria-hidden>→ </span>}
          <span className="font-medium text-text">{EVENTS[event]}</span>{' '}
          <Time value={at} precision="day" />
          {by && ` by ${by}`}
        </li>
      ))}
    </ol>
  );
}

/** One finding with all its evidence. `menu` goes beside its title. */
export function FindingDetails({
  finding,
  menu,
}: {
  finding: Finding;
  menu?: ReactNode;
}): ReactNode {
  const { title, cve, priority, score, knownExploited, certainty, status, fixedIn, owner } =
    finding;
  const missed = status === 'open' && finding.notInLatestScan;
  const notes = new Set(finding.evidence.flatMap(({ note }) => note ?? []));
  return (
    <article aria-label={title} className="flex flex-col gap-1.5">
      <div className="flex flex-wrap items-center gap-1.5">
        <h3 className="mr-1 min-w-0 font-medium wrap-anywhere">
          {cve ? (
            <Link className="link font-mono" to={pages.cve(cve)}>
              {cve}
            </Link>
          ) : (
            revealHidden(title)
          )}
        </h3>
        <SeverityBadge severity={priority} />
        {knownExploited && <ExploitedBadge />}
        <CertaintyBadge certainty={certainty} />
        {status !== 'open' && <StatusBadge status={status} />}
        {missed && <NotInLatestScanBadge />}
        <span className="ml-auto flex flex-wrap items-center gap-x-3 text-muted">
          {score !== null && <span>Score {score}</span>}
          {fixedIn && <span>Fixed in {fixedIn}</span>}
          {owner && <span>Owner: {owner}</span>}
          {menu}
        </span>
      </div>
      {finding.reach && <ReachNote reach={finding.reach} />}
      {finding.evidence.map(({ detail, source, lastSeen }) => (
        <div key={detail} className="flex flex-wrap justify-between gap-x-4 border-l-2 pl-3">
          <p className="min-w-0 font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap">
            {revealHidden(detail)}
          </p>
          <p className="text-xs leading-5 text-muted">
            {source} · <EvidenceAge time={lastSeen} />{' '}
          </p>
        </div>
      ))}
      {[...notes].map((note) => (
        <p key={note} className="text-xs leading-5 text-muted">
          {note}
        </p>
      ))}
      {missed && (
        <p>
          The scan of <Time value={missed.at} precision="day" /> lacks it, but proves no fix.{' '}
          {missed.reason}
        </p>
      )}
      <History finding={finding} />
      <Decision finding={finding} />
    </article>
  );
}
