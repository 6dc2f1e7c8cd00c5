import type { ReactNode } from 'react';
import { Button } from '#src/ui/controls/button.tsx';
import { useFormats } from './formats.ts';
import { chooseFormat } from './upload-queue.ts';
import type { Upload } from './uploads.ts';

const QUESTION = 'Are these threats, or your own hosts?';

/** Asked of a bare list, since a wrong guess would call the team's own hosts malicious. */
export function ListQuestion({ upload }: { upload: Upload }): ReactNode {
  const formats = useFormats().data?.results;

  function answer(name: string, changes = {}): void {
    const format = formats?.find((each) => each.name === name);
    if (format) chooseFormat(upload, { ...format, ...changes });
  }

  return (
    <fieldset aria-label={QUESTION} className="flex flex-wrap items-center gap-2">
      <p className="mr-1 font-medium">{QUESTION}</p>
      <Button disabled={!formats} onClick={() => answer('indicator-list')}>
        Threats
      </Button>
      <Button
        disabled={!formats}
        onClick={() => answer('subfinder', { label: 'Your own hosts', source: 'own-hosts' })}
      >
        Your own hosts
      </Button>
    </fieldset>
  );
}
