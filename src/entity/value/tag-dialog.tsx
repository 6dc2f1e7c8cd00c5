import { type ReactNode, useState } from 'react';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { inBulk } from '#src/api/in-bulk.ts';
import type { TargetDialogProps } from '#src/entity/feature.ts';
import { TagInputWithDone } from '#src/ui/controls/tag-editor.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Dialog } from '#src/ui/overlays/dialog.tsx';
import { countOf, shorten } from '#src/ui/text/format.ts';
import { useTagSuggestions, useValueTags } from './value-tags.tsx';

function TagOne({ query, onDone }: { query: string; onDone: () => void }): ReactNode {
  const { data, error } = useRead('GET /pt/v2/actions/tags', { query });
  return (
    <>
      {error && <Notice tone="danger">Its tags could not be loaded. {error.message}</Notice>}
      <TagInputWithDone {...useValueTags(query, data?.tags ?? [])} onDone={onDone} />
    </>
  );
}

function TagMany({ queries, onDone }: { queries: string[]; onDone: () => void }): ReactNode {
  const add = useEdit('POST /api/v1/tags');
  const remove = useEdit('DELETE /api/v1/tags');
  // The values that gained each tag here. Taking a tag back spares those that had it before.
  const [gained, setGained] = useState<{ tag: string; queries: string[] }[]>([]);

  async function addToAll(tags: string[]): Promise<void> {
    const added = await inBulk(
      queries,
      async (part) => (await add.submit({ queries: part, tags })).added,
    );
    setGained((before) => [...before, ...added]);
  }

  async function takeBack(tag: string): Promise<void> {
    const values = gained.flatMap((each) => (each.tag === tag ? each.queries : []));
    await inBulk(
      values,
      async (part) => (await remove.submit({ queries: part, tags: [tag] })).tags,
    );
    setGained((before) => before.filter((each) => each.tag !== tag));
  }

  return (
    <TagInputWithDone
      tags={[...new Set(gained.map(({ tag }) => tag))]}
      suggestions={useTagSuggestions()}
      onAdd={addToAll}
      onRemove={takeBack}
      onDone={onDone}
    />
  );
}

export function TagDialog({ targets, onClose }: TargetDialogProps): ReactNode {
  const queries = targets.map((target) => target.text);
  const only = queries.length === 1 ? queries[0] : undefined;
  return (
    <Dialog
      title={`Tag ${only ? shorten(only, 60) : countOf(queries.length, 'value')}`}
      onClose={onClose}
    >
      {only ? (
        <TagOne query={only} onDone={onClose} />
      ) : (
        <TagMany queries={queries} onDone={onClose} />
      )}
    </Dialog>
  );
}
