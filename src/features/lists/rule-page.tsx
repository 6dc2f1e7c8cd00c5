import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useRef } from 'react';
import { useController, useWatch } from 'react-hook-form';
import { useNavigate, useParams } from 'react-router';
import { pages } from '#contract/pages.ts';
import type { ListRule } from '#contract/routes/intel/list-rule.ts';
import type { ListRecord, RehearsalResult } from '#contract/routes/intel/lists.ts';
import { type IndicatorType, TLP_LEVELS, tlpLabel } from '#contract/terms/intel.ts';
import { api } from '#src/api/client.ts';
import { useEdit, useFreshRead } from '#src/api/hooks.ts';
import { Checkbox } from '#src/ui/controls/inputs.tsx';
import { Field, SelectField, TagsField, TextField } from '#src/ui/form/fields.tsx';
import { Form } from '#src/ui/form/form.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { LoadedPage, Page } from '#src/ui/layout/page.tsx';
import { Section } from '#src/ui/layout/panel.tsx';
import { Stat, Stats } from '#src/ui/text/stat.tsx';
import { usePaused } from '#src/ui/use-paused.ts';
import { OriginPicker } from './origin-picker.tsx';
import { RehearsalView } from './rehearsal.tsx';
import { listSchema, type ListValues, ruleSchema, toRule, toValues } from './rule-form.ts';
import { CRUMBS } from './rule-text.ts';

const tlpOptions = TLP_LEVELS.map((value) => ({ value, label: tlpLabel(value) }));

const TYPE_GROUPS: Record<string, IndicatorType[]> = {
  Domains: ['domain'],
  'Addresses and blocks': ['ip'],
  URLs: ['url'],
  'File hashes': ['hash_md5', 'hash_sha1', 'hash_sha256', 'hash_sha512'],
  'TLS fingerprints': ['certificate_sha1', 'certificate_sha256', 'ja3', 'ja4'],
  'E-mail addresses': ['email'],
};

function TypesField(): ReactNode {
  const { field } = useController<ListValues, 'types'>({ name: 'types' });
  const set = (group: IndicatorType[], isOn: boolean): void =>
    field.onChange([
      ...field.value.filter((type) => !group.includes(type)),
      ...(isOn ? group : []),
    ]);
  return (
    <fieldset>
      <legend className="mb-1 font-medium">Only these types</legend>
      <div className="grid grid-cols-2 justify-items-start gap-x-2">
        {Object.entries(TYPE_GROUPS).map(([label, group]) => (
          <Checkbox
            key={label}
            label={label}
            checked={group.some((type) => field.value.includes(type))}
            onChange={(event) => set(group, event.target.checked)}
          />
        ))}
      </div>
    </fieldset>
  );
}

function sizesOf({ listed, held, leftOut }: RehearsalResult): ReactNode {
  return (
    <div className="mb-4">
      <Stats>
        <Stat label="Entries" value={listed} />
        <Stat label="Held back" value={held} />
        <Stat label="Left out for size" value={leftOut} />
      </Stats>
    </div>
  );
}

/** It runs again whenever the rule has been left alone for a moment. */
function Preview({ list }: { list?: string }): ReactNode {
  const { data: values } = ruleSchema.safeParse(useWatch());
  const rule = usePaused(values ? JSON.stringify(toRule(values)) : '');
  // On a long history, each earlier rule would otherwise be rehearsed to its end first.
  const latest = useRef<number>(undefined);
  async function rehearse() {
    const asked = { list, replaces: latest.current, ...(JSON.parse(rule) as ListRule) };
    const started = await api('POST /api/v1/rehearsals', asked);
    latest.current = Math.max(started.id, latest.current ?? 0);
    return started;
  }
  const query = useQuery({
    queryKey: ['rehearsal', list, rule],
    queryFn: rehearse,
    enabled: rule !== '',
    staleTime: 'static',
    gcTime: 0,
  });
  return (
    <Section title="Rehearsal" className="min-w-0">
      {rule ? (
        <RehearsalView query={query} lead={sizesOf} />
      ) : (
        <Notice>Mend the least score or the largest size to rehearse this rule.</Notice>
      )}
    </Section>
  );
}

function RuleForm({ list }: { list?: ListRecord }): ReactNode {
  const navigate = useNavigate();
  const create = useEdit('POST /api/v1/lists', 'List created');
  const change = useEdit('PUT /api/v1/lists/:id', 'List saved');

  async function save(values: ListValues): Promise<void> {
    const fields = { name: values.name, ...toRule(values) };
    const { id } = await (list ? change.submit({ id: list.id, ...fields }) : create.submit(fields));
    await navigate(pages.list(id, list ? {} : { tab: 'readers' }));
  }

  return (
    <Page title={list ? `Edit ${list.name}` : 'New list'} crumbs={CRUMBS}>
      <Form
        schema={listSchema}
        defaults={toValues(list)}
        submit={list ? 'Save list' : 'Create list'}
        onSubmit={save}
      >
        <div className="grid grid-cols-1 items-start gap-8 lg:grid-cols-[22rem_minmax(0,1fr)]">
          <div className="flex flex-col gap-4">
            <TextField name="name" label="Name" placeholder="Office resolvers" />
            <Field
              name="origins"
              label="Draw on"
              hint="Type the name of a source, article, profile or project."
            >
              {({ id, value, onChange }) => (
                <OriginPicker id={id} value={value} onChange={onChange} />
              )}
            </Field>
            <TagsField name="tags" label="Only with one of these tags" />
            <TypesField />
            <div className="grid grid-cols-2 gap-3">
              <TextField
                name="minScore"
                label="Least score"
                inputMode="numeric"
                placeholder="Any"
              />
              <TextField
                name="maxSize"
                label="Largest size"
                inputMode="numeric"
                placeholder="No limit"
              />
            </div>
            <SelectField
              name="maxTlp"
              label="Strictest marking"
              options={tlpOptions}
              hint="Whoever has the list’s address can read all of it."
            />
          </div>
          <Preview list={list?.id} />
        </div>
      </Form>
    </Page>
  );
}

function EditRule({ id }: { id: string }): ReactNode {
  const query = useFreshRead('GET /api/v1/lists/:id', { id });
  return (
    <LoadedPage query={query} title="Edit list" crumbs={CRUMBS}>
      {(list) => <RuleForm list={list} />}
    </LoadedPage>
  );
}

export function RulePage(): ReactNode {
  const { id } = useParams();
  return id ? <EditRule id={id} /> : <RuleForm />;
}
