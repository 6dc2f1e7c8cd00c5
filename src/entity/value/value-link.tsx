import { clsx } from 'clsx';
import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Classification } from '#contract/terms/classification.ts';
import { MOST_SHARERS } from '#contract/terms/pivots.ts';
import { unicodeName } from '#contract/values/names.ts';
import { useCan } from '#src/api/session.ts';
import { IconButton } from '#src/ui/controls/button.tsx';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '#src/ui/overlays/menu.tsx';
import { countOf, formatNumber, revealHidden, shorten } from '#src/ui/text/format.ts';
import { VerdictBadge } from '#src/ui/text/verdict.tsx';
import { pageOfTarget, type Target, toTarget } from './target.ts';
import { ClassifyItems, CopyItems, useValueActions } from './value-actions.tsx';

const LONGEST_TEXT = 52;
const LONGEST_HASH = 22;
/** A narrow table has room for this many characters. */
const NEVER_CUT = 28;
const RARE = 20;

function ValueMenuItems({ target }: { target: Target }): ReactNode {
  const actions = useValueActions([target]);
  const canClassify = useCan('analyst') && target.type !== undefined;
  return (
    <>
      <CopyItems targets={[target]} />
      {actions.length > 0 && <MenuSeparator />}
      {actions.map(({ label, icon, to, run }) => (
        <MenuItem key={label} icon={icon} to={to} onSelect={run}>
          {label}
        </MenuItem>
      ))}
      {canClassify && (
        <>
          <MenuSeparator />
          <MenuLabel>Classify as</MenuLabel>
          <ClassifyItems targets={[target]} />
        </>
      )}
    </>
  );
}

/** Rare values stand out, since they are the ones worth following; common ones are damped. */
function SharedCount(props: { count: number; common: boolean; words?: string }): ReactNode {
  const { count, common } = props;
  const { words = `Shared with ${countOf(count, 'other')} in this workspace's data` } = props;
  return (
    <span
      title={words}
      className={clsx(
        'shrink-0 rounded-full px-1.5 font-sans text-xs leading-4.5 tabular-nums',
        count <= RARE && !common ? 'bg-accent-soft font-medium text-accent' : 'text-muted',
      )}
    >
      <span aria-hidden>
        {count === MOST_SHARERS + 1 ? `${MOST_SHARERS}+` : `+${formatNumber(count)}`}
      </span>
      <span className="sr-only">{words}</span>
    </span>
  );
}

interface ValueLinkProps {
  value: string;
  /** For what has no type of its own, such as `cookie`: it then links to `pages.pivot`. */
  kind?: string;
  attribute?: string;
  /** Another page than its lookup or pivot. */
  to?: string;
  /** How many other entities share it. */
  shared?: number;
  /** The same, as a sentence that says what was counted. */
  sharedWords?: string;
  /** Damps it whatever its count, as for a value on a warning list. */
  common?: boolean;
  /** Shown as a badge, unless unclassified. */
  verdict?: Classification;
  /** Another badge, drawn before the menu's button. */
  mark?: ReactNode;
  /** In full, wrapping if need be. */
  full?: boolean;
  /** Drawn in place of the value. */
  children?: ReactNode;
}

/** How every value is drawn: a link to our page about it, never to its host, and a menu. */
export function ValueLink(props: ValueLinkProps): ReactNode {
  const { value, kind, attribute, to, shared = 0, verdict, mark, full, children } = props;
  const { common = shared > MOST_SHARERS } = props;
  const target = toTarget(value, kind, attribute);
  // An international name leads with its ASCII form, which no look-alike letter can disguise.
  const whole = revealHidden(target.type === 'domain' ? target.text : value);
  const shown = full ? whole : shorten(whole, target.type === 'hash' ? LONGEST_HASH : LONGEST_TEXT);
  const unicode = target.type === 'domain' && unicodeName(target.text);
  const menuButton = (
    <IconButton
      icon={Ellipsis}
      size="small"
      label={`Actions for ${whole}`}
      title="Actions"
      className="row-action in-data-tight:absolute in-data-tight:right-0"
    />
  );

  return (
    <span className="relative inline-flex max-w-full items-center gap-x-1.5 align-middle in-data-tight:flex-wrap in-data-tight:pr-7">
      <Link
        to={to ?? pageOfTarget(target)}
        title={whole.length > NEVER_CUT || shown !== whole ? whole : undefined}
        className={clsx(
          'min-w-0 py-0.5 underline-offset-2 hover:underline',
          !children && 'font-mono',
          common ? 'text-muted' : 'text-accent',
          full ? 'wrap-anywhere whitespace-normal' : 'truncate in-data-tight:max-w-55',
          // Where room runs out, a host name loses its start and keeps its domain.
          !full && !children && target.type === 'domain' && '[direction:rtl]',
        )}
      >
        {children ?? <bdi dir="ltr">{shown}</bdi>}
      </Link>
      {unicode && (
        <bdi className="max-w-max flex-1 truncate text-muted in-data-tight:flex-none">
          {shorten(revealHidden(unicode), LONGEST_TEXT)}
        </bdi>
      )}
      {shared > 0 && <SharedCount count={shared} common={common} words={props.sharedWords} />}
      {verdict && <VerdictBadge verdict={verdict} />}
      {mark}
      <Menu trigger={menuButton}>
        <ValueMenuItems target={target} />
      </Menu>
    </span>
  );
}
