import { clsx } from 'clsx';
import { X } from 'lucide-react';
import { createContext, type ReactNode, use } from 'react';
import { revealHidden } from './format.ts';

/** The colour of each tag that has one, by name: one of the API's twelve, such as `dark gray`. */
export const TagColorsContext = createContext<ReadonlyMap<string, string>>(new Map());

/** The colour is a dot beside plain text, so that all twelve are legible in both themes. */
export function TagDot({ color }: { color: string }): ReactNode {
  return (
    <span
      className="inline-block size-2 shrink-0 rounded-full ring-1 ring-control/60"
      style={{ background: `var(--tag-${color.replace(' ', '-')})` }}
    />
  );
}

interface TagProps {
  name: string;
  color?: string;
  onRemove?: () => void;
}

export function Tag({ name, color, onRemove }: TagProps): ReactNode {
  const lentColor = use(TagColorsContext).get(name);
  const shownColor = color ?? lentColor;
  return (
    <span
      className={clsx(
        'inline-flex h-5 max-w-48 shrink-0 items-center gap-1.5 rounded-full border',
        'border-border-strong px-2 align-middle text-xs whitespace-nowrap',
        'has-[button]:h-6',
      )}
    >
      {shownColor && <TagDot color={shownColor} />}
      <span className="truncate" title={name}>
        {revealHidden(name)}
      </span>
      {onRemove && (
        <button
          type="button"
          aria-label={`Remove tag ${name}`}
          onClick={onRemove}
          className="-mr-2 -ml-1.5 grid size-6 shrink-0 place-items-center rounded-full text-muted hover:text-text"
        >
          <X className="size-3" />
        </button>
      )}
    </span>
  );
}

/** One line of tags for a table row; those past `limit` are counted. */
export function TagList({
  tags,
  limit = 3,
}: {
  tags: readonly string[];
  limit?: number;
}): ReactNode {
  const rest = tags.slice(limit);
  return (
    <span className="inline-flex items-center gap-1 align-middle empty:hidden">
      {tags.slice(0, limit).map((name) => (
        <Tag key={name} name={name} />
      ))}
      {rest.length > 0 && (
        <span className="text-xs text-muted" title={rest.join(', ')}>
          +{rest.length}
        </span>
      )}
    </span>
  );
}
