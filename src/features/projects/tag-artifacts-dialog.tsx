import { type ReactNode, useState } from 'react';
import type { ArtifactRow } from '#contract/routes/casework/artifacts.ts';
import { useEdit } from '#src/api/hooks.ts';
import { inBulk } from '#src/api/in-bulk.ts';
import { TagInputWithDone } from '#src/ui/controls/tag-editor.tsx';
import { Dialog } from '#src/ui/overlays/dialog.tsx';
import { countOf } from '#src/ui/text/format.ts';

interface TagArtifactsProps {
  rows: ArtifactRow[];
  suggestions: readonly string[];
  onClose: () => void;
}

export function TagArtifactsDialog({ rows, suggestions, onClose }: TagArtifactsProps): ReactNode {
  const add = useEdit('POST /pt/v2/artifact/tag');
  const remove = useEdit('DELETE /pt/v2/artifact/tag');
  // The tags that some artifacts had already, and those added to all of them in this dialog.
  const [earlier, setEarlier] = useState(() => [...new Set(rows.flatMap((row) => row.tags))]);
  const [added, setAdded] = useState<string[]>([]);

  function send(
    edit: typeof add | typeof remove,
    chosen: ArtifactRow[],
    tags: string[],
  ): Promise<unknown> {
    const guids = chosen.map(({ guid }) => guid);
    return inBulk(guids, async (artifact) => (await edit.submit({ artifact, tags })).user_tags);
  }

  async function addToAll(tags: string[]): Promise<void> {
    await send(add, rows, tags);
    setAdded((before) => [...before, ...tags]);
  }

  async function removeTag(tag: string): Promise<void> {
    const isUndo = added.includes(tag);
    const hadIt = (row: ArtifactRow): boolean => earlier.includes(tag) && row.tags.includes(tag);
    await send(remove, isUndo ? rows.filter((row) => !hadIt(row)) : rows, [tag]);
    (isUndo ? setAdded : setEarlier)((before) => before.filter((each) => each !== tag));
  }

  return (
    <Dialog
      title={`Tag ${countOf(rows.length, 'artifact')}`}
      description="A tag is added to all of them. Removing one that you just added leaves it on those that had it before."
      onClose={onClose}
    >
      <TagInputWithDone
        tags={[...new Set([...earlier, ...added])]}
        suggestions={suggestions}
        onAdd={addToAll}
        onRemove={removeTag}
        onDone={onClose}
      />
    </Dialog>
  );
}
