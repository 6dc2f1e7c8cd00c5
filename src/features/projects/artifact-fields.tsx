import type { ReactNode } from 'react';
import { z } from 'zod';
import { tagList } from '#contract/fields.ts';
import { isMonitorable, type TypedQuery } from '#contract/terms/artifacts.ts';
import { CheckboxField, TagsField, TextField } from '#src/ui/form/fields.tsx';

export const artifactDetails = z.object({
  tags: tagList,
  context: z.string().max(300),
  monitor: z.boolean(),
  certificates: z.boolean(),
});

export const NO_DETAILS = { tags: [], context: '', monitor: false, certificates: false };

/** What is asked about new artifacts, wherever they come from. */
export function ArtifactFields({ items }: { items: readonly TypedQuery[] }): ReactNode {
  const hasHashes = items.some(({ type }) => type === 'hash_sha1');
  return (
    <>
      <TextField name="context" label="Found through" placeholder="A report, a ticket, a pivot" />
      <TagsField name="tags" label="Tags" />
      {hasHashes && (
        <CheckboxField name="certificates" label="SHA-1 hashes are of certificates, not files" />
      )}
      {(hasHashes || items.length === 0 || items.some(({ type }) => isMonitorable(type))) && (
        <CheckboxField
          name="monitor"
          label="Monitor for changes"
          hint="Applies to domains, addresses, certificates and keywords."
        />
      )}
    </>
  );
}
