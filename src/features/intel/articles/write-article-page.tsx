import type { ReactNode } from 'react';
import { useWatch } from 'react-hook-form';
import { useNavigate, useParams } from 'react-router';
import { z } from 'zod';
import { pages } from '#contract/pages.ts';
import type { Article } from '#contract/routes/intel/articles.ts';
import { findTlp, strictestTlp, TLP_LEVELS, tlpLabel } from '#contract/terms/intel.ts';
import { api, ApiError } from '#src/api/client.ts';
import { useEdit, useFreshRead, useRefresh } from '#src/api/hooks.ts';
import { SelectField, TagsField, TextareaField, TextField } from '#src/ui/form/fields.tsx';
import { Form } from '#src/ui/form/form.tsx';
import { LoadedPage, Page } from '#src/ui/layout/page.tsx';
import { IndicatorReview, keptBy } from './indicator-review.tsx';
import { ProfilesField, splitNames } from './profiles-field.tsx';

const crumbs = [{ label: 'Intelligence' }, { label: 'Articles', to: pages.articles() }];

const schema = z.object({
  title: z.string().trim().min(1, 'Enter a title').max(300),
  summary: z.string(),
  tlp: z.enum(['', ...TLP_LEVELS]),
  link: z.string(),
  profiles: z.string(),
  tags: z.array(z.string()),
  choices: z.array(z.tuple([z.string(), z.boolean()])),
  version: z.number().optional(),
});
type Values = z.input<typeof schema>;

const TLP_OPTIONS = [
  { value: '', label: 'As marked in the text, if at all' },
  ...TLP_LEVELS.map((level) => ({ value: level, label: tlpLabel(level) })),
];

function valuesOf(article?: Article): Omit<Values, 'choices'> {
  return {
    version: article?.version,
    title: article?.title ?? '',
    summary: article?.summary ?? '',
    tlp: article?.tlp ?? '',
    link: article?.references[0] ?? '',
    profiles: article?.profiles.map(({ id }) => id).join(', ') ?? '',
    tags: article?.tags.filter((tag) => !article.ownTags.includes(tag)) ?? [],
  };
}

function MarkingField(): ReactNode {
  const [title, summary, chosen] = useWatch<Values, ['title', 'summary', 'tlp']>({
    name: ['title', 'summary', 'tlp'],
  });
  const applies = strictestTlp([chosen || null, findTlp(`${title}\n${summary}`)]);
  const hint =
    applies && applies !== chosen && `The text says ${tlpLabel(applies)}, so that applies.`;
  return <SelectField name="tlp" label="Marking" options={TLP_OPTIONS} hint={hint} />;
}

function ArticleForm({ article }: { article?: Article }): ReactNode {
  const create = useEdit('POST /api/v1/articles', 'Article saved');
  const replace = useEdit('PUT /api/v1/articles/:guid', 'Article saved');
  const [navigate, refresh] = [useNavigate(), useRefresh()];

  /** An edit conflict tells only the new version, and the form merges every field. */
  async function withSavedValues(error: unknown): Promise<never> {
    if (!article || !(error instanceof ApiError) || !error.current) throw error;
    const saved = await api('GET /pt/v2/articles/:guid', { guid: article.guid, values: false });
    void refresh();
    throw new ApiError(error.code, error.message, { current: valuesOf(saved) });
  }

  async function save({ version, choices, ...values }: Values): Promise<void> {
    // The list on screen may be a keystroke behind the text.
    const { results } = await api('POST /api/v1/articles/extract', {
      text: values.summary,
      article: article?.guid,
    });
    const draft = {
      ...values,
      tlp: values.tlp || undefined,
      link: values.link.trim() || undefined,
      profiles: splitNames(values.profiles),
      indicators: results.filter(keptBy(choices)),
    };
    const { guid } = await (article
      ? replace
          .submit({ ...draft, guid: article.guid, previous: { version } })
          .catch(withSavedValues)
      : create.submit(draft));
    await navigate(pages.article(guid));
  }

  return (
    <Page
      title={article ? 'Edit article' : 'Write an article'}
      crumbs={crumbs}
      description="Paste a report and review what is found in it. Only your organization sees the article."
    >
      <Form
        schema={schema}
        defaults={{ ...valuesOf(article), choices: [] }}
        draft={`article ${article?.guid ?? 'new'}`}
        submit="Save article"
        onSubmit={save}
      >
        <div className="grid gap-6 lg:grid-cols-2">
          <div className="flex min-w-0 flex-col gap-4">
            <TextField name="title" label="Title" />
            <TextareaField name="summary" label="Report" rows={14} hint="Plain text or Markdown" />
            <div className="grid gap-4 sm:grid-cols-2">
              <MarkingField />
              <TextField name="link" label="Link to the original" placeholder="https://" />
            </div>
            <ProfilesField />
            <TagsField name="tags" label="Tags" />
          </div>
          <IndicatorReview article={article?.guid} />
        </div>
      </Form>
    </Page>
  );
}

function EditArticle({ guid }: { guid: string }): ReactNode {
  const article = useFreshRead('GET /pt/v2/articles/:guid', { guid, values: false });
  return (
    <LoadedPage title="Edit article" crumbs={crumbs} query={article}>
      {(loaded) => <ArticleForm key={guid} article={loaded} />}
    </LoadedPage>
  );
}

export function WriteArticlePage(): ReactNode {
  const { guid } = useParams();
  return guid ? <EditArticle guid={guid} /> : <ArticleForm />;
}
