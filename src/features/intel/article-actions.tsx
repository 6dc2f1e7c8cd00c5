import { ChevronDown, Download, PenLine, Trash } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { EXPORT_FORMATS, EXPORT_LABELS } from '#contract/exports.ts';
import { pages } from '#contract/pages.ts';
import type { Article } from '#contract/routes/articles.ts';
import { useEdit } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { download } from '#src/entity/download.ts';
import { Button, ButtonLink } from '#src/ui/button.tsx';
import { useConfirm } from '#src/ui/confirm.tsx';
import { Menu, MenuItem } from '#src/ui/menu.tsx';

function OwnActions({ article: { guid, title } }: { article: Article }): ReactNode {
  const remove = useEdit('DELETE /api/v1/articles/:guid', 'Article deleted');
  const [confirm, navigate] = [useConfirm(), useNavigate()];
  const askToDelete = (): void =>
    confirm({
      title: `Delete “${title}”?`,
      body: 'Its indicators go with it, and no longer count for reputation or matches.',
      action: 'Delete',
      run: () => remove.submit({ guid }).then(() => navigate(pages.articles())),
    });
  return (
    <>
      <ButtonLink icon={PenLine} to={pages.writeArticle(guid)}>
        Edit
      </ButtonLink>
      <Button icon={Trash} onClick={askToDelete}>
        Delete
      </Button>
    </>
  );
}

export function ArticleActions({ article }: { article: Article }): ReactNode {
  const { guid, editable, indicators } = article;
  const trigger = (
    <Button icon={Download}>
      Export article <ChevronDown />
    </Button>
  );
  return (
    <>
      {useCan('analyst') && editable && <OwnActions article={article} />}
      {indicators.length > 0 && (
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
