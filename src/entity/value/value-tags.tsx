import type { ReactNode } from 'react';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { TagEditor, type TagEditorProps } from '#src/ui/controls/tag-editor.tsx';

/** The tags in use on values, most used first. */
export function useTagSuggestions(): string[] {
  return useRead('GET /api/v1/tags', {}).data?.results.map((tag) => tag.name) ?? [];
}

/** Connects a tag editor to a value. An edit shows at once, and is undone if it is refused. */
export function useValueTags(query: string, tags: readonly string[]): TagEditorProps {
  const add = useEdit('POST /pt/v2/actions/tags');
  const remove = useEdit('DELETE /pt/v2/actions/tags');
  const withAdded = [...new Set([...tags, ...(add.pending?.tags ?? [])])];
  return {
    tags: withAdded.filter((tag) => !remove.pending?.tags.includes(tag)),
    suggestions: useTagSuggestions(),
    onAdd: (added) => add.submit({ query, tags: added }),
    onRemove: (removed) => remove.submit({ query, tags: [removed] }),
  };
}

interface ValueTagsProps {
  value: string;
  tags: readonly string[];
  /** For a table row. */
  compact?: boolean;
}

/** The tags of a value, which analysts can edit in place. */
export function ValueTags({ value, tags, compact }: ValueTagsProps): ReactNode {
  const editor = useValueTags(value, tags);
  return <TagEditor {...editor} subject={value} compact={compact} readOnly={!useCan('analyst')} />;
}
