import { type ReactNode, useState } from 'react';
import { Link, useNavigate } from 'react-router';
import { z } from 'zod';
import { pages } from '#contract/pages.ts';
import { api } from '#src/api/client.ts';
import { useRefresh } from '#src/api/hooks.ts';
import { useCan } from '#src/api/session.ts';
import { type Contact, reachesOut } from '#src/entity/contact.ts';
import { Checkbox } from '#src/ui/controls/inputs.tsx';
import { TextField } from '#src/ui/form/fields.tsx';
import { Form } from '#src/ui/form/form.tsx';
import { Notice } from '#src/ui/layout/notice.tsx';
import { useDocumentTitle } from '#src/ui/layout/page.tsx';
import { shorten } from '#src/ui/text/format.ts';
import { OfflineStarts } from './offline-starts.tsx';
import { readDomains } from './read-domains.ts';
import { WhoIsAsked } from './who-is-asked.tsx';

const TITLE = 'Start from your domain';

function schemaOf(isRequired: boolean) {
  const values = z.string().superRefine((text, context) => {
    const {
      domains,
      unreadable: [wrong],
    } = readDomains(text);
    if (wrong) {
      context.addIssue(`“${shorten(wrong, 40)}” is not a domain name, such as example.com`);
    } else if (isRequired && domains.length === 0) {
      context.addIssue('Enter a domain, such as example.com');
    }
  });
  return z.object({ values });
}

interface ConsentProps {
  contact: Contact;
  isGiven: boolean;
  onChange: (isGiven: boolean) => void;
}

function Consent({ contact, isGiven, onChange }: ConsentProps): ReactNode {
  const isAdmin = useCan('admin');
  if (contact.offline) {
    return (
      <Notice>
        This server runs with --offline, so nobody is asked. Your domains are looked for in the
        files that you import.
      </Notice>
    );
  }
  if (contact.level === 'target') return <WhoIsAsked title="Who will be asked what" />;

  const otherwise = reachesOut(contact)
    ? 'Without this, only third parties are asked, as an admin has already allowed.'
    : 'Without this, nothing leaves this machine.';
  return (
    <>
      <WhoIsAsked title="Who would be asked what" />
      {isAdmin ? (
        <div>
          <Checkbox
            label="I agree: Spoor may ask them, now and every day"
            checked={isGiven}
            onChange={(event) => onChange(event.target.checked)}
          />
          <p className="pl-6 text-xs text-muted">
            {otherwise} With it, the providers above also learn what you look up later. Every call
            is logged, and you can take this back in{' '}
            <Link to={pages.settings('contact')} className="link underline">
              Settings
            </Link>
            .
          </p>
        </div>
      ) : (
        <Notice>Only an admin can agree to this. {otherwise}</Notice>
      )}
    </>
  );
}

interface DomainsScreenProps {
  contact: Contact;
  known: string[];
}

/** Asks for the organization's domains, and for the one consent. */
export function DomainsScreen(props: DomainsScreenProps): ReactNode {
  useDocumentTitle(TITLE);
  // Once it is saved, the screen stays as it was until the next page is ready.
  const [saved, setSaved] = useState<DomainsScreenProps>();
  const { contact, known } = saved ?? props;
  const [isGiven, setIsGiven] = useState(false);
  const refresh = useRefresh();
  const navigate = useNavigate();
  const willAsk = isGiven || reachesOut(contact);

  async function start({ values }: { values: string }): Promise<void> {
    const { domains } = readDomains(values);
    // The domains go first, so that a refused one leaves the consent unrecorded.
    if (domains.length > 0) await api('POST /api/v1/inventory/seeds', { values: domains });
    if (isGiven) await api('PUT /api/v1/contact', { level: 'target', feeds: true });
    setSaved(props);
    await refresh();
    await navigate(pages.start(), { replace: true });
  }

  const hint =
    known.length > 0
      ? `Already added: ${shorten(known.join(', '), 120)}`
      : 'One or several, separated by commas. Enter only domains that are yours.';
  return (
    <div className="mx-auto flex max-w-2xl flex-col gap-6 px-4 pt-[max(1.5rem,5dvh)] pb-12">
      <header>
        <h1 className="text-xl font-semibold tracking-tight">{TITLE}</h1>
        <p className="mt-1 text-base text-muted">
          Spoor finds your hosts and your domain’s look-alikes, checks certificates, software and
          mail protection, and says what to fix first. It needs no key.
        </p>
      </header>
      <Form
        schema={schemaOf(known.length === 0)}
        defaults={{ values: '' }}
        submit={willAsk ? 'Start' : 'Save without asking anyone'}
        onSubmit={start}
      >
        <TextField
          name="values"
          label="Your organization’s domains"
          hint={hint}
          placeholder="example.com"
          autoComplete="off"
          autoCapitalize="none"
          spellCheck={false}
        />
        <Consent contact={contact} isGiven={isGiven} onChange={setIsGiven} />
      </Form>
      {!reachesOut(contact) && (
        <div className="flex flex-wrap items-center gap-2 border-t pt-5">
          <p className="flex-1 basis-full pr-4 sm:basis-56 text-muted">
            Or keep everything on this machine, and begin with a log, a scan or an invented company.
          </p>
          <OfflineStarts />
        </div>
      )}
    </div>
  );
}
