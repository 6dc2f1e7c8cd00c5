import { clsx } from 'clsx';
import { type FormEvent, type ReactNode, useId, useState } from 'react';
import { CONTACT_LABELS, CONTACT_LEVELS, type ContactLevel } from '#contract/terms/live.ts';
import { useEdit } from '#src/api/hooks.ts';
import { Button } from '#src/ui/controls/button.tsx';
import { Checkbox } from '#src/ui/controls/inputs.tsx';

const RECOMMENDED: ContactLevel = 'third-parties';

const EXPLANATIONS: Record<ContactLevel, string> = {
  stored: 'Lookups search only what you import. No provider or feed is called.',
  'third-parties':
    'Lookups also ask registries, certificate logs and passive DNS. They learn what you look up; its owner does not.',
  target:
    'Spoor may also resolve a name and fetch its certificate and front page, which its ' +
    'owner can see. It does so on a click, for your own approved assets, or where you ' +
    'opt in.',
};

function LevelOption(props: {
  level: ContactLevel;
  checked: boolean;
  onChoose(): void;
}): ReactNode {
  const { level, checked, onChoose } = props;
  const id = useId();
  return (
    <label
      className={clsx(
        'grid cursor-pointer grid-cols-[auto_1fr] content-start items-center gap-x-2',
        'gap-y-1 rounded-lg border border-border-strong p-3 hover:bg-surface-hover',
        'has-checked:border-accent-solid has-checked:bg-accent-soft',
      )}
    >
      <input
        type="radio"
        name="level"
        aria-label={CONTACT_LABELS[level]}
        aria-describedby={id}
        checked={checked}
        onChange={onChoose}
        className="size-4 accent-accent-solid"
      />
      <span className="flex flex-wrap items-center gap-x-2 font-medium">
        {CONTACT_LABELS[level]}
        {level === RECOMMENDED && <span className="text-xs text-accent">Recommended</span>}
      </span>
      <span id={id} className="col-start-2 text-muted">
        {EXPLANATIONS[level]}
      </span>
    </label>
  );
}

export function ContactForm({ current }: { current: ContactLevel | null }): ReactNode {
  const [level, setLevel] = useState(current ?? RECOMMENDED);
  const [feeds, setFeeds] = useState(true);
  const choose = useEdit('PUT /api/v1/contact', 'Contact level saved');
  // Once Spoor reaches out, each feed has a switch of its own.
  const offersFeeds = level !== 'stored' && (current === null || current === 'stored');

  function save(event: FormEvent): void {
    event.preventDefault();
    choose.run({ level, feeds: offersFeeds && feeds });
  }
  return (
    <form onSubmit={save} className="@container flex flex-col gap-3">
      <div role="radiogroup" aria-label="Contact level" className="grid gap-3 @3xl:grid-cols-3">
        {CONTACT_LEVELS.map((each) => (
          <LevelOption
            key={each}
            level={each}
            checked={each === level}
            onChoose={() => setLevel(each)}
          />
        ))}
      </div>
      {offersFeeds && (
        <div>
          <Checkbox
            label="Download the feeds that need no key"
            checked={feeds}
            onChange={(event) => setFeeds(event.target.checked)}
          />
          <p className="pl-6 text-xs text-muted">
            CVEs, known exploits, threat actors and networks: several hundred MB at first. Feeds
            learn nothing of your lookups.
          </p>
        </div>
      )}
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <Button type="submit" variant="primary" busy={Boolean(choose.pending)}>
          Save choice
        </Button>
        <p className="flex-1 basis-64 text-xs text-muted">
          Private names and addresses, and values marked TLP amber or red, are never sent
          automatically. Every call is logged.
        </p>
      </div>
    </form>
  );
}
