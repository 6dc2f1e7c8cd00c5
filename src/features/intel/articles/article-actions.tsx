import { ChevronDown, Download, ListChecks, PenLine, Trash } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { toast } from 'sonner';
import { pages } from '#contract/pages.ts';
import type { Article } from '#contract/routes/intel/articles.ts';
import { EXPORT_FORMATS, EXPORT_LABELS } from '#contract/terms/exports.ts';
import { readValue } from '#contract/values/values.ts';
import { api } from '#src/api/client.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { download } from '#src/entity/download.ts';
import { pageOfList } from '#src/entity/saved-list.ts';
import { Button, ButtonLink } from '#src/ui/controls/button.tsx';
import { useConfirm } from '#src/ui/overlays/confirm.tsx';
import { Menu, MenuItem } from '#src/ui/overlays/menu.tsx';
import { errorMessage } from '#src/ui/text/format.ts';

const MOST_LOOKED_UP = 1000;

function EditActions({ article: { guid, title, editable } }: { article: Article }): ReactNode {
  const remove = useEdit('DELETE /api/v1/articles/:guid', 'Article deleted');
  const [confirm, navigate] = [useConfirm(), useNavigate()];
  const askToDelete = (): void =>
    confirm({
      title: `Delete “${title}”?`,
      body: `Its indicators go with it, and no longer count for reputation or matches.${editable ? '' : ' No feed brings it back; importing its file again does.'}`,
      action: 'Delete',
      run: () => remove.submit({ guid }).then(() => navigate(pages.articles())),
    });
  return (
    <>
      {editable && (
        <ButtonLink icon={PenLine} to={pages.writeArticle(guid)}>
          Edit
        </ButtonLink>
      )}
      <Button icon={Trash} onClick={askToDelete}>
        Delete
      </Button>
    </>
  );
}

function LookUpAll({ guid }: { guid: string }): ReactNode {
  const navigate = useNavigate();
  async function lookUp(): Promise<void> {
    const { indicators } = await api('GET /pt/v2/articles/:guid', { guid });
    const values = indicators.flatMap((group) => group.values).filter(readValue);
    await navigate(pageOfList(values));
  }
  return (
    <Button
      icon={ListChecks}
      onClick={() => lookUp().catch((error) => toast.error(errorMessage(error)))}
    >
      Look up all
    </Button>
  );
}

export function ArticleActions({ article }: { article: Article }): ReactNode {
  const { guid, indicators } = article;
  const count = indicators.reduce((sum, group) => sum + group.count, 0);
  const trigger = (
    <Button icon={Download}>
      Export article <ChevronDown />
    </Button>
  );
  return (
    <>
      {useCan('analyst') && <EditActions article={article} />}
      {count > 0 && count <= MOST_LOOKED_UP && <LookUpAll guid={guid} />}
      {count > 0 && (
        <Menu align="end" trigger={trigger}>
          {EXPORT_FORMATS.map((format) => (
            <MenuItem
              key={format}
              onSelect={() => download('GET /api/v1/articles/:guid/export', { guid, format })}
            >
              {EXPORT_LABELS[format]}
            </MenuItem>
          ))}
        </Menu>
      )}
    </>
  );
}
