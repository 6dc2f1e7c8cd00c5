import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useUser } from '#src/api/session.ts';
import { Code } from '#src/ui/controls/copy.tsx';
import { Badge, type Tone } from '#src/ui/text/badge.tsx';
import { curlLine, shellQuote } from './curl.ts';
import { describeType, exampleOf, innermost, type Operation, type Schema } from './openapi.ts';

const TONES: Record<string, Tone> = {
  GET: 'accent',
  POST: 'success',
  PUT: 'warning',
  DELETE: 'danger',
};

const CALLERS: Record<string, string> = {
  public: 'Anyone, without credentials',
  viewer: 'Any member',
  analyst: 'Analysts and admins',
  importer: 'Analysts, admins and sensor keys',
  admin: 'Admins',
  operator: 'The operator',
};

/** The document marks code with backticks. */
function withCode(text: string): ReactNode {
  return text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

function notesOn(schema: Schema): string {
  const allowed = innermost(schema).flatMap((each) => each.enum?.filter(Boolean) ?? []);
  const notes = [
    schema.description,
    allowed.length > 0 && `One of ${allowed.join(', ')}`,
    schema.default !== undefined && `Default \`${JSON.stringify(schema.default)}\``,
  ];
  return notes.filter(Boolean).join('. ');
}

function Fields({ schema, isInput }: { schema: Schema; isInput: boolean }): ReactNode {
  const objects = innermost(schema).filter(
    ({ properties = {} }) => Object.keys(properties).length > 0,
  );
  return objects.map(({ properties = {}, required = [] }, index) => (
    <ul key={index} className="mt-1 flex flex-col gap-1 border-l pl-3">
      {index > 0 && <li className="text-xs text-muted">Or:</li>}
      {Object.entries(properties).map(([name, field]) => (
        <li key={name}>
          <code className="text-xs font-medium">{name}</code>{' '}
          <span className="text-xs text-muted">
            {describeType(field)}
            {isInput && required.includes(name) && <span className="text-warning"> required</span>}
          </span>
          <span className="ml-3 text-xs">{withCode(notesOn(field))}</span>
          <Fields schema={field} isInput={isInput} />
        </li>
      ))}
    </ul>
  ));
}

function Part(props: { title: string; schema?: Schema; isInput?: boolean }): ReactNode {
  const { title, schema, isInput = false } = props;
  if (!schema || (!schema.type && Object.keys(schema.properties ?? { any: {} }).length === 0)) {
    return null;
  }
  return (
    <div>
      <h3 className="font-medium">
        {title}{' '}
        {schema.type && (
          <span className="text-xs font-normal text-muted">{describeType(schema)}</span>
        )}
      </h3>
      <Fields schema={schema} isInput={isInput} />
    </div>
  );
}

function commandFor({ method, path, parameters, body }: Operation, user: string): string {
  const query = new URLSearchParams();
  let address = path;
  for (const [name, value] of Object.entries(exampleOf(parameters) ?? {})) {
    if (path.includes(`{${name}}`)) address = address.replace(`{${name}}`, String(value));
    else query.set(name, String(value));
  }
  const json = body && `--json ${shellQuote(JSON.stringify(exampleOf(body)))}`;
  const options = [
    method !== 'GET' && `-X ${method}`,
    body?.format === 'binary' ? '--data-binary @FILE' : json,
  ];
  return curlLine(
    query.size > 0 ? `${address}?${query}` : address,
    user,
    undefined,
    options.filter(Boolean).join(' '),
  );
}

function Details({ operation }: { operation: Operation }): ReactNode {
  const { access, aliases, description } = operation;
  return (
    <div className="flex flex-col gap-3 px-3 pt-1 pb-4 wrap-anywhere sm:pl-9">
      {description && <p className="max-w-prose">{withCode(description)}</p>}
      <p className="text-muted">
        Who may call it: {CALLERS[access]}.
        {aliases.length > 0 && ` Also answers ${aliases.join(', ')}.`}
      </p>
      <Code label="the command">{commandFor(operation, useUser().email)}</Code>
      <Part isInput title="Parameters" schema={operation.parameters} />
      <Part isInput title="Body" schema={operation.body} />
      <Part title="Response" schema={operation.response} />
    </div>
  );
}

/** One route. Its details are drawn only while it is open. */
export function OperationItem({ operation }: { operation: Operation }): ReactNode {
  const [open, setOpen] = useState(false);
  const { method, path, summary } = operation;
  return (
    <details className="group" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="flex cursor-pointer flex-wrap items-center gap-x-2 px-3 py-1.5 -outline-offset-2 hover:bg-surface-sunken">
        <ChevronRight className="text-muted group-open:rotate-90" />
        <span className="w-14">
          <Badge tone={TONES[method]}>{method}</Badge>
        </span>
        <code className="text-xs wrap-anywhere">{path}</code>
        <span className="ml-2 min-w-0 flex-[1_1_16rem] text-muted">{withCode(summary)}</span>
      </summary>
      {open && <Details operation={operation} />}
    </details>
  );
}
