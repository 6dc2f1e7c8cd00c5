import { type ReactNode, useState } from 'react';
import { useEdit, useRead } from '#src/api/hooks.ts';
import type { TargetDialogProps } from '#src/entity/feature.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { TagInput } from '#src/ui/controls/tag-editor.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { Dialog, DialogButtons } from '#src/ui/overlays/dialog.tsx';
import { countOf, shorten } from '#src/ui/text/format.ts';
import { useTagSuggestions, useValueTags } from './value-tags.tsx';

function TagOne({ query }: { query: string }): ReactNode {
  const { data, error } = useRead('GET /pt/v2/actions/tags', { query });
  return (
    <>
      <TagInput {...useValueTags(query, data?.tags ?? [])} />
      {error && <Notice tone="danger">Its tags could not be loaded. {error.message}</Notice>}
    </>
  );
}

function TagMany({ queries }: { queries: string[] }): ReactNode {
  const add = useEdit('POST /api/v1/tags');
  const remove = useEdit('DELETE /pt/v2/actions/tags');
  const [added, setAdded] = useState<string[]>([]);

  async function addToAll(tags: string[]): Promise<void> {
    await add.submit({ queries, tags });
    setAdded((before) => [...new Set([...before, ...tags])]);
  }

  async function removeFromAll(tag: string): Promise<void> {
    await Promise.all(queries.map((query) => remove.submit({ query, tags: [tag] })));
    setAdded((before) => before.filter((each) => each !== tag));
  }

  const suggestions = useTagSuggestions();
  return (
    <TagInput tags={added} suggestions={suggestions} onAdd={addToAll} onRemove={removeFromAll} />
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
      {only ? <TagOne query={only} /> : <TagMany queries={queries} />}
      <DialogButtons>
        <Button onClick={onClose}>Done</Button>
      </DialogButtons>
    </Dialog>
  );
}
