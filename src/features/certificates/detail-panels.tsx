import { type ReactNode, useState } from 'react';
import { pages } from '#contract/pages.ts';
import type { CertificateRecord } from '#contract/routes/lookup/certificates.ts';
import {
  type CertificateField,
  NAME_PART_LABELS,
  NAME_PARTS,
  type Party,
} from '#contract/terms/certificates.ts';
import { SharedValue } from '#src/entity/value/shared-value.tsx';
import { ValueLink } from '#src/entity/value/value-link.tsx';
import { Button } from '#src/ui/controls/button.tsx';
import { Fact, Facts } from '#src/ui/layout/facts.tsx';
import { Panel } from '#src/ui/layout/panel.tsx';
import { capitalize, countOf, formatNumber, revealHidden } from '#src/ui/text/format.ts';

const NAMES_SHOWN = 24;

interface RecordProps {
  record: CertificateRecord;
}

function FieldValues({ record, field }: RecordProps & { field: CertificateField }): ReactNode {
  return record.fields[field]?.map((value) => {
    const pivot = { kind: 'certificate-field', attribute: field, value } as const;
    return (
      <div key={value}>
        <SharedValue pivot={pivot} except={record.id} full />
      </div>
    );
  });
}

export function PartyPanel({ record, party }: RecordProps & { party: Party }): ReactNode {
  const parts = NAME_PARTS.filter((part) => record.fields[`${party}${part}`]);
  return (
    <Panel title={capitalize(party)}>
      {parts.length === 0 && <p className="text-muted">No imported file gives it.</p>}
      <Facts>
        {parts.map((part) => (
          <Fact key={part} label={capitalize(NAME_PART_LABELS[part])}>
            <FieldValues record={record} field={`${party}${part}`} />
          </Fact>
        ))}
      </Facts>
    </Panel>
  );
}

export function IdentityPanel({ record }: RecordProps): ReactNode {
  const { sha1, sha256, keyType, keyBits, signatureAlgorithm } = record;
  const key = [keyType?.toUpperCase(), keyBits && countOf(keyBits, 'bit')].filter(Boolean);
  return (
    <Panel title="Identity and key">
      <Facts>
        <Fact label="SHA-256">{sha256 && <ValueLink value={sha256} full />}</Fact>
        <Fact label="SHA-1">{sha1 && <ValueLink value={sha1} full />}</Fact>
        <Fact label="Serial number">
          {record.serialNumber && <FieldValues record={record} field="serialNumber" />}
        </Fact>
        <Fact label="Key">{revealHidden(key.join(', '))}</Fact>
        <Fact label="Signature">{revealHidden(signatureAlgorithm ?? '')}</Fact>
      </Facts>
    </Panel>
  );
}

export function NamesPanel({ record }: RecordProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const names = record.subjectAlternativeNames;
  const shown = showsAll ? names : names.slice(0, NAMES_SHOWN);
  const more = shown.length < names.length && (
    <Button size="small" onClick={() => setShowsAll(true)}>
      Show all {formatNumber(names.length)}
    </Button>
  );
  return (
    <Panel title="Names" actions={more}>
      {names.length === 0 && <p className="text-muted">No alternative name is known.</p>}
      <ul className="grid gap-x-4 sm:grid-cols-2">
        {shown.map((name) => (
          <li key={name} className="min-w-0">
            <SharedValue
              pivot={{
                kind: 'certificate-field',
                attribute: 'subjectAlternativeName',
                value: name,
              }}
              except={record.id}
              kind={undefined}
              to={name.startsWith('*.') ? pages.lookup(name.slice(2)) : undefined}
            />
          </li>
        ))}
      </ul>
    </Panel>
  );
}
