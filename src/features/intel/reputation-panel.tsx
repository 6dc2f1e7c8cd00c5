import { Copy, Radar } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { Reputation, ReputationRule } from '#contract/routes/intel/reputation.ts';
import { isRestricted } from '#contract/terms/intel.ts';
import type { Value } from '#contract/values/values.ts';
import { useRead } from '#src/api/hooks.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { copyText } from '#src/ui/controls/copy.tsx';
import { Loaded, Skeleton } from '#src/ui/layout/states.tsx';
import { formatAge, revealHidden } from '#src/ui/text/format.ts';
import { TlpBadge } from '#src/ui/text/tlp.tsx';
import { dateOfRule, signedPoints, summaryText } from './summary-text.ts';

/** The API's links carry the base address, which need not be the one in the browser. */
function pathOf(link: string): string {
  const { pathname, search } = new URL(link);
  return pathname + search;
}

function Rule({ rule }: { rule: ReputationRule }): ReactNode {
  const { points, name, link, source, date, tlp } = rule;
  const description = revealHidden(rule.description);
  return (
    <li className="flex gap-3">
      <span className="w-9 shrink-0 text-right font-medium tabular-nums">
        {signedPoints(points)}
      </span>
      <span className="min-w-0 wrap-anywhere">
        <span className="mr-2 font-medium">{name}</span>{' '}
        {link ? (
          <Link className="link" to={pathOf(link)}>
            {description}
          </Link>
        ) : (
          <span className="text-muted">{description}</span>
        )}
        {source && <span className="text-muted"> · {revealHidden(source)}</span>}
        {date && <span className="whitespace-nowrap text-muted"> · {dateOfRule(rule)}</span>}{' '}
        {isRestricted(tlp) && <TlpBadge tlp={tlp} />}
      </span>
    </li>
  );
}

function Reasons({ rules, checked }: Reputation): ReactNode {
  if (rules.length > 0) {
    return (
      <ul aria-label="Reasons" className="flex flex-col gap-1">
        {rules
          .toSorted((a, b) => b.points - a.points)
          .map((rule, index) => (
            <Rule key={index} rule={rule} />
          ))}
      </ul>
    );
  }
  return (
    <p className="text-muted">
      {checked.length > 0
        ? `Searched: ${checked.join(', ')}.`
        : 'No intelligence has been imported yet.'}
    </p>
  );
}

function Limit({ score, rules }: Reputation): ReactNode {
  const sum = rules.reduce((all, { points }) => all + points, 0);
  return sum > score && <p className="text-xs text-muted">The points add up to {sum}</p>;
}

function SeenHere({ query }: { query: string }): ReactNode {
  const lastSeen = useRead('GET /api/v1/contacts', { query, size: 1 }).data?.lastSeen;
  if (!lastSeen) return null;
  return (
    <Link to={pages.lookup(query, 'contacts')} className="link flex items-center gap-1.5 py-0.5">
      <Radar /> Seen here {formatAge(Date.parse(lastSeen))}
    </Link>
  );
}

export function ReputationPanel({ value: { type, text } }: { value: Value }): ReactNode {
  const query = useRead('GET /pt/v2/reputation', { query: text });
  const copy = (reputation: Reputation): Promise<void> =>
    copyText(summaryText(text, reputation, Date.now()), 'Copied the summary, defanged');
  return (
    <Loaded query={query} name="Its reputation" skeleton={<Skeleton className="h-19" />}>
      {(reputation) => (
        <section
          aria-label="Reputation"
          className="flex flex-wrap items-center gap-x-6 gap-y-3 rounded-lg border px-4 py-3"
        >
          <div className="self-start">
            <h2 className="text-xs text-muted">Reputation</h2>
            <p className="text-xl font-semibold tabular-nums">
              {reputation.score}
              <span className="text-sm font-normal text-muted"> / 100</span>
            </p>
            <Limit {...reputation} />
          </div>
          <div className="min-w-0 flex-1 basis-80 md:border-l md:pl-4">
            <p className="mb-1.5 text-base font-medium wrap-anywhere">
              {revealHidden(reputation.sentence)}
            </p>
            <Reasons {...reputation} />
          </div>
          <div className="flex flex-wrap items-center gap-x-4 gap-y-1.5 self-start md:flex-col md:items-end">
            <Button size="small" icon={Copy} onClick={() => copy(reputation)}>
              Copy summary
            </Button>
            {(type === 'domain' || type === 'ip') && <SeenHere query={text} />}
          </div>
        </section>
      )}
    </Loaded>
  );
}
