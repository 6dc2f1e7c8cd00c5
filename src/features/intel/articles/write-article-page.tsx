import { type ReactNode, useState } from 'react';
import { useNavigate, useParams } from 'react-router';
import { z } from 'zod';
import { pages } from '#contract/pages.ts';
import type { Article, DraftIndicator } from '#contract/routes/intel/articles.ts';
import { findTlp, TLP_LEVELS, tlpLabel } from '#contract/terms/intel.ts';
import { refang } from '#contract/values/defang.ts';
import { api } from '#src/api/client.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { SelectField, TagsField, TextareaField, TextField } from '#src/ui/form/fields.tsx';
import { Form } from '#src/ui/form/form.tsx';
import { LoadedPage, Page } from '#src/ui/layout/page.tsx';
import { IndicatorReview, type Review } from './indicator-review.tsx';

const crumbs = [{ label: 'Intelligence' }, { label: 'Articles', to: pages.articles() }];
/** As many as an article of the team's can hold. */
const MOST_INDICATORS = 10_000;

const schema = z.object({
  title: z.string().trim().min(1, 'Enter a title').max(300),
  summary: z.string(),
  tlp: z.enum(['', ...TLP_LEVELS]),
  link: z.string(),
  profiles: z.string(),
  tags: z.array(z.string()),
});

const TLP_OPTIONS = [
  { value: '', label: 'As marked in the text, if at all' },
  ...TLP_LEVELS.map((level) => ({ value: level, label: tlpLabel(level) })),
];

function useReview(stored: DraftIndicator[], savedText: string): Review {
  const [choices, setChoices] = useState(new Map<string, boolean>());
  const held = new Set(stored.map(({ value }) => value));
  const reviewed = refang(savedText).toLowerCase();
  return {
    withStored: (found) => [
      ...stored.map((indicator) => ({ ...indicator, doubt: null })),
      ...found.filter(({ value }) => !held.has(value)),
    ],
    // What was in the saved text but not saved with it has been turned down before.
    isKept: ({ value, doubt }) =>
      choices.get(value) ??
      (held.has(value) || (!doubt && !reviewed.includes(value.toLowerCase()))),
    setKept: (value, isKept) => setChoices(new Map(choices).set(value, isKept)),
  };
}

function ArticleForm({
  article,
  stored = [],
}: {
  article?: Article;
  stored?: DraftIndicator[];
}): ReactNode {
  const create = useEdit('POST /api/v1/articles', 'Article saved');
  const replace = useEdit('PUT /api/v1/articles/:guid', 'Article saved');
  const review = useReview(stored, article?.summary ?? '');
  const navigate = useNavigate();

  async function save(values: z.input<typeof schema>): Promise<void> {
    // The list on screen may be a keystroke behind the text.
    const { results } = await api('POST /api/v1/articles/extract', { text: values.summary });
    const draft = {
      ...values,
      tlp: values.tlp || (findTlp(values.summary) ?? undefined),
      link: values.link.trim() || undefined,
      profiles: values.profiles.split(',').flatMap((name) => name.trim() || []),
      indicators: review.withStored(results).filter(review.isKept),
    };
    const { guid } = await (article
      ? replace.submit({ ...draft, guid: article.guid })
      : create.submit(draft));
    await navigate(pages.article(guid));
  }

  const defaults: z.input<typeof schema> = {
    title: article?.title ?? '',
    summary: article?.summary ?? '',
    tlp: article?.tlp ?? '',
    link: article?.references[0] ?? '',
    profiles: article?.profiles.map(({ id }) => id).join(', ') ?? '',
    tags: article?.tags.filter((tag) => !article.ownTags.includes(tag)) ?? [],
  };
  return (
    <Page
      title={article ? 'Edit article' : 'Write an article'}
      crumbs={crumbs}
      description="Paste a report and review what is found in it. Only your organization sees the article."
    >
      <Form schema={schema} defaults={defaults} submit="Save article" onSubmit={save}>
        <div className="grid gap-6 lg:grid-cols-2">
          <div className="flex min-w-0 flex-col gap-4">
            <TextField name="title" label="Title" />
            <TextareaField name="summary" label="Report" rows={14} hint="Plain text or Markdown" />
            <div className="grid gap-4 sm:grid-cols-2">
              <SelectField name="tlp" label="Marking" options={TLP_OPTIONS} />
              <TextField name="link" label="Link to the original" placeholder="https://" />
            </div>
            <TextField
              name="profiles"
              label="Actors and tools"
              hint="Names or aliases of profiles, with commas between"
            />
            <TagsField name="tags" label="Tags" />
          </div>
          <IndicatorReview review={review} />
        </div>
      </Form>
    </Page>
  );
}

function EditArticle({ guid }: { guid: string }): ReactNode {
  const article = useRead('GET /pt/v2/articles/:guid', { guid, values: false });
  const indicators = useRead('GET /api/v1/articles/:guid/indicators', {
    guid,
    size: MOST_INDICATORS,
  });
  const frame = { title: 'Edit article', crumbs };
  return (
    <LoadedPage {...frame} query={article}>
      {(loaded) => (
        <LoadedPage {...frame} query={indicators}>
          {({ results }) => <ArticleForm article={loaded} stored={results} />}
        </LoadedPage>
      )}
    </LoadedPage>
  );
}

export function WriteArticlePage(): ReactNode {
  const { guid } = useParams();
  return guid ? <EditArticle guid={guid} /> : <ArticleForm />;
}
