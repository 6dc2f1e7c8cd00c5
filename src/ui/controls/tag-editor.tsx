import { Plus, Tag as TagIcon } from 'lucide-react';
import {
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  use,
  useImperativeHandle,
  useRef,
  useState,
} from 'react';
import { toast } from 'sonner';
import { DialogButtons } from '#src/ui/overlays/dialog.tsx';
import { Popover } from '#src/ui/overlays/popover.tsx';
import { errorMessage } from '#src/ui/text/format.ts';
import { Tag, TagColorsContext, TagList } from '#src/ui/text/tag.tsx';
import { Button, IconButton } from './button.tsx';
import { Input } from './inputs.tsx';

const MAX_SUGGESTIONS = 8;

export interface TagEditorProps {
  tags: readonly string[];
  /** Offered besides the workspace's own tags. */
  suggestions?: readonly string[];
  /** If either throws, the editor shows why and keeps what was typed. */
  onAdd: (tags: string[]) => unknown;
  onRemove: (tag: string) => unknown;
}

interface TagInputHandle {
  /** Adds what has been typed. Resolves to false if that was refused. */
  addTyped(): Promise<boolean>;
}

interface TagInputProps extends TagEditorProps {
  ref?: Ref<TagInputHandle>;
  /** Told of the tags that have been typed but not yet added. */
  onType?: (tags: string[]) => void;
}

const splitTags = (text: string): string[] => text.split(',').flatMap((tag) => tag.trim() || []);

/** The editor itself, for a dialog or a form. Enter adds; commas separate several tags. */
export function TagInput(props: TagInputProps): ReactNode {
  const { tags, suggestions = [], onAdd, onRemove, onType, ref } = props;
  const [text, setText] = useState('');
  const [status, setStatus] = useState({ text: '', failed: false });
  const typed = splitTags(text);
  const offered = [...new Set([...suggestions, ...use(TagColorsContext).keys()])]
    .filter((tag) => !tags.includes(tag) && tag.toLowerCase().includes(text.trim().toLowerCase()))
    .slice(0, MAX_SUGGESTIONS);

  async function save(change: () => unknown): Promise<boolean> {
    try {
      const saving = change();
      if (!(saving instanceof Promise)) return true;
      setStatus({ text: 'Saving…', failed: false });
      await saving;
      setStatus({ text: 'Saved', failed: false });
      return true;
    } catch (error) {
      setStatus({ text: errorMessage(error), failed: true });
      return false;
    }
  }

  async function add(added: string[]): Promise<boolean> {
    if (added.length === 0) return true;
    setText('');
    const isSaved = await save(() => onAdd(added));
    if (!isSaved) setText(text);
    return isSaved;
  }

  useImperativeHandle(ref, () => ({ addTyped: () => add(typed) }));

  function addOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
    event.preventDefault();
    void add(typed);
  }

  return (
    <div className="flex flex-col gap-2">
      <div className="flex gap-2">
        <Input
          aria-label="Tag"
          placeholder="Add a tag"
          autoComplete="off"
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            onType?.(splitTags(target.value));
          }}
          onKeyDown={addOnEnter}
        />
        <Button onClick={() => add(typed)}>Add</Button>
      </div>
      <div className="flex flex-wrap gap-1 empty:hidden">
        {tags.map((tag) => (
          <Tag key={tag} name={tag} onRemove={() => save(() => onRemove(tag))} />
        ))}
      </div>
      <div className="-mx-1 flex flex-wrap empty:hidden">
        {offered.map((tag) => (
          <Button key={tag} variant="ghost" size="small" icon={Plus} onClick={() => add([tag])}>
            <span className="max-w-48 truncate">{tag}</span>
          </Button>
        ))}
      </div>
      <output
        className={status.failed ? 'text-xs text-danger' : 'text-xs text-muted empty:sr-only'}
      >
        {status.text}
      </output>
    </div>
  );
}

/** The editor as the body of a dialog. Done also adds a tag that was only typed. */
export function TagInputWithDone({
  onDone,
  ...editor
}: TagEditorProps & { onDone: () => void }): ReactNode {
  const input = useRef<TagInputHandle>(null);
  async function finish(): Promise<void> {
    if (await input.current?.addTyped()) onDone();
  }
  return (
    <>
      <TagInput {...editor} ref={input} />
      <DialogButtons>
        <Button onClick={finish}>Done</Button>
      </DialogButtons>
    </>
  );
}

interface InlineProps extends TagEditorProps {
  /** What is being tagged, for screen readers. */
  subject: string;
  /** One line with a small button, for a table row. */
  compact?: boolean;
  readOnly?: boolean;
}

/** Tags as they stand, with a button that opens the editor beside them. */
export function TagEditor({ subject, compact, readOnly, ...editor }: InlineProps): ReactNode {
  const input = useRef<TagInputHandle>(null);
  async function keepTyped(): Promise<void> {
    if ((await input.current?.addTyped()) === false) toast.error('The tag was not saved.');
  }
  const trigger = compact ? (
    <IconButton
      icon={TagIcon}
      size="small"
      label={`Edit tags of ${subject}`}
      className="row-action [&>svg]:size-3.5"
    />
  ) : (
    <Button variant="ghost" size="small" icon={Plus} className="first:-ml-2">
      {editor.tags.length > 0 ? 'Edit tags' : 'Add tag'}
    </Button>
  );
  return (
    <span
      className={compact ? 'flex min-w-10 items-center gap-1' : 'flex flex-wrap items-center gap-1'}
    >
      {compact ? (
        <TagList tags={editor.tags} />
      ) : (
        editor.tags.map((tag) => <Tag key={tag} name={tag} />)
      )}
      {readOnly && !compact && editor.tags.length === 0 && <span className="text-muted">None</span>}
      {!readOnly && (
        <Popover trigger={trigger} label={`Tags of ${subject}`} onLeave={keepTyped}>
          <TagInput {...editor} ref={input} />
        </Popover>
      )}
    </span>
  );
}
