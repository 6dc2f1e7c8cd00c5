import { Pencil, StickyNote, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  type ProjectNote,
  projectRoutes,
  type ProjectSummary,
} from '#contract/routes/casework/projects.ts';
import { useEdit, useRead } from '#src/api/hooks.ts';
import { useUser } from '#src/api/session.ts';
import { TextareaField } from '#src/ui/form/fields.tsx';
import { Form, FormDialog } from '#src/ui/form/form.tsx';
import { Loaded, State } from '#src/ui/layout/states.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { useDialog } from '#src/ui/overlays/dialog-host.tsx';
import { MenuItem, RowMenu } from '#src/ui/overlays/menu.tsx';
import { Markdown } from '#src/ui/text/markdown.tsx';
import { Time } from '#src/ui/text/time.tsx';
import { whyNotFill } from './permissions.ts';

const schema = projectRoutes['POST /api/v1/projects/:project/notes'].input.pick({ text: true });

interface NoteProps {
  project: ProjectSummary;
  note: ProjectNote;
}

function NoteMenu({ project, note }: NoteProps): ReactNode {
  const rewrite = useEdit('PUT /api/v1/projects/:project/notes/:id', 'Note saved');
  const remove = useEdit('DELETE /api/v1/projects/:project/notes/:id', 'Note deleted');
  const [show, confirm] = [useDialog(), useConfirm()];
  const notYours = note.author !== useUser().email && 'A colleague wrote it';
  const target = { project: project.guid, id: note.id };

  const edit = (): void =>
    show((close) => (
      <FormDialog
        wide
        title="Edit note"
        draft={`note ${note.id}`}
        schema={schema}
        defaults={{ text: note.text }}
        submit="Save"
        onSubmit={(values, previous) => rewrite.submit({ ...target, ...values, previous })}
        onClose={close}
      >
        <TextareaField name="text" label="Note" rows={10} />
      </FormDialog>
    ));
  const askToDelete = (): void =>
    confirm({
      title: 'Delete this note?',
      body: `The note by ${note.author} will be deleted for good.`,
      action: 'Delete note',
      run: () => remove.submit(target),
    });
  return (
    <RowMenu label="Actions for this note">
      <MenuItem icon={Pencil} disabledReason={notYours} onSelect={edit}>
        Edit
      </MenuItem>
      <MenuItem
        danger
        icon={Trash2}
        disabledReason={!project.can_manage && notYours}
        onSelect={askToDelete}
      >
        Delete
      </MenuItem>
    </RowMenu>
  );
}

function Note({ project, note }: NoteProps): ReactNode {
  return (
    <article className="border-t py-3">
      <header className="mb-1 flex min-h-6 items-center gap-2">
        <h2 className="truncate font-medium">{note.author}</h2>
        <span className="mr-auto text-xs text-muted">
          <Time value={note.created} />
        </span>
        {!whyNotFill(project) && <NoteMenu project={project} note={note} />}
      </header>
      <Markdown>{note.text}</Markdown>
    </article>
  );
}

export function NotesTab({ project }: { project: ProjectSummary }): ReactNode {
  const notes = useRead('GET /api/v1/projects/:project/notes', { project: project.guid });
  const add = useEdit('POST /api/v1/projects/:project/notes');
  const isReadOnly = Boolean(whyNotFill(project));
  if (isReadOnly && notes.data?.results.length === 0) {
    return <State icon={StickyNote} title="No notes" />;
  }
  return (
    <div className="flex max-w-3xl flex-col gap-5">
      {!isReadOnly && (
        <Form
          resets
          key={project.guid}
          draft={`new note ${project.guid}`}
          schema={schema}
          defaults={{ text: '' }}
          submit="Add note"
          onSubmit={(values) => add.submit({ project: project.guid, ...values })}
        >
          <TextareaField name="text" label="New note" rows={3} hint="Markdown works." />
        </Form>
      )}
      <Loaded query={notes}>
        {({ results }) => (
          <div>
            {results.map((note) => (
              <Note key={note.id} project={project} note={note} />
            ))}
          </div>
        )}
      </Loaded>
    </div>
  );
}
