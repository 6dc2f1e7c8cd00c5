import { Search } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import { Navigate } from 'react-router';
import { pages } from '#contract/pages.ts';
import { readSubject, toTarget } from '#src/entity/value/target.ts';
import { ValueButtons } from '#src/entity/value/value-buttons.tsx';
import { ButtonLink } from '#src/ui/controls/button.tsx';
import { Page } from '#src/ui/layout/page.tsx';
import { revealHidden, shorten } from '#src/ui/text/format.ts';
import { useUrlState } from '#src/ui/use-url-state.ts';
import { TimeRangePicker } from './time-range-picker.tsx';

const LONGEST_TITLE = 120;

interface FieldPageProps<Field extends string> {
  kind: string;
  /** The breadcrumb above the field's label. */
  section: string;
  labels: Record<Field, string>;
  description: string;
  Matches: ComponentType<{ field: Field; query: string }>;
}

/** The page about one value of a record's field, at `pages.pivot(kind, value, field)`. */
export function FieldPage<Field extends string>(props: FieldPageProps<Field>): ReactNode {
  const { kind, section, labels, description, Matches } = props;
  const [params] = useUrlState();
  const value = params.get('value')?.trim() ?? '';
  const field = (Object.keys(labels) as Field[]).find((each) => each === params.get('attribute'));
  if (!field || !value) return <Navigate replace to={pages.search(value)} />;

  const title = revealHidden(shorten(value, LONGEST_TITLE));
  const hasOwnPage = ['domain', 'ip', 'email'].includes(readSubject(value).type);
  const actions = (
    <>
      <TimeRangePicker />
      <ValueButtons
        targets={[hasOwnPage ? toTarget(value) : { text: value, kind, attribute: field }]}
      />
      {hasOwnPage && (
        <ButtonLink icon={Search} to={pages.lookup(value)}>
          Look up
        </ButtonLink>
      )}
    </>
  );
  return (
    <Page
      title={title}
      heading={<span className="font-mono max-sm:text-lg">{title}</span>}
      crumbs={[{ label: 'Lookup' }, { label: section }, { label: labels[field] }]}
      description={description}
      actions={actions}
    >
      <Matches field={field} query={value} />
    </Page>
  );
}
