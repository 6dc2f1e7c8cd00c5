// Compares two OpenAPI documents for what would break a client written against the older one.

/** From the most callers admitted to the fewest. */
const ACCESS = ['public', 'viewer', 'importer', 'analyst', 'admin', 'operator'];
const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems'];
const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems'];

/** The alternatives of a schema, each of one type or of any. */
function variantsOf(schema) {
  const alternatives = schema.anyOf ?? schema.oneOf;
  if (alternatives) return alternatives.flatMap(variantsOf);
  return [schema.type].flat().map((type) => ({ ...schema, type }));
}

const admits = (wide, narrow) =>
  !wide.type || wide.type === narrow.type || (wide.type === 'number' && narrow.type === 'integer');
const valuesOf = (schema) => schema.enum ?? ('const' in schema ? [schema.const] : null);
const requires = (schema, name) => schema.required?.includes(name) ?? false;
const fewest = (lists) => lists.toSorted((a, b) => a.length - b.length)[0];

function compareParts(before, now, where, compare) {
  const fields = Object.entries(before.properties ?? {}).flatMap(([name, schema]) =>
    now.properties?.[name]
      ? compare(schema, now.properties[name], `${where}.${name}`)
      : [`${where}.${name} is gone`],
  );
  const members = ['items', 'additionalProperties']
    .filter((key) => before[key] && now[key])
    .flatMap((key) => compare(before[key], now[key], `${where}[]`));
  return [...fields, ...members];
}

function narrowings(before, now, where) {
  const [accepted, acceptedNow] = [valuesOf(before), valuesOf(now)];
  const dropped = (accepted ?? ['any value']).filter(
    (value) => acceptedNow?.includes(value) === false,
  );
  const tightened = [
    ...LOWER_BOUNDS.filter((bound) => now[bound] > (before[bound] ?? -Infinity)),
    ...UPPER_BOUNDS.filter((bound) => now[bound] < (before[bound] ?? Infinity)),
    ...['pattern', 'format'].filter((rule) => now[rule] && now[rule] !== before[rule]),
  ];
  const demanded = (now.required ?? []).filter((name) => !requires(before, name));
  return [
    ...dropped.map((value) => `${where} no longer accepts ${value}`),
    ...tightened.map((rule) => `${where} has a stricter ${rule}`),
    ...demanded.map((name) => `${where}.${name} is now required`),
    ...compareParts(before, now, where, compareInput),
  ];
}

/** All that could be sent must still be accepted. */
function compareInput(before, now, where) {
  return variantsOf(before).flatMap((old) => {
    const heirs = variantsOf(now).filter((variant) => admits(variant, old));
    const problems = heirs.map((heir) => narrowings(old, heir, where));
    return fewest(problems) ?? [`${where} no longer accepts ${old.type ?? 'any type'}`];
  });
}

function losses(before, now, where) {
  const optional = (before.required ?? []).filter(
    (name) => now.properties?.[name] && !requires(now, name),
  );
  const dropped = (valuesOf(before) ?? []).filter(
    (value) => valuesOf(now)?.includes(value) === false,
  );
  return [
    ...optional.map((name) => `${where}.${name} may now be missing`),
    ...dropped.map((value) => `${where} is no longer ever ${value}`),
    ...compareParts(before, now, where, compareOutput),
  ];
}

/** All that may be answered must have been possible before, but for new fields and enum values. */
function compareOutput(before, now, where) {
  return variantsOf(now).flatMap((variant) => {
    const forebears = variantsOf(before).filter((old) => admits(old, variant));
    const problems = forebears.map((old) => losses(old, variant, where));
    return fewest(problems) ?? [`${where} may now be ${variant.type ?? 'of any type'}`];
  });
}

function parametersOf({ parameters = [] }) {
  return {
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
}

function compareContent(before, now, where, compare) {
  return Object.entries(before ?? {}).flatMap(([type, { schema }]) =>
    now?.[type] ? compare(schema, now[type].schema, where) : [`${where} is no longer ${type}`],
  );
}

function compareOperation(before, now) {
  if (!now) return ['is gone'];
  const isStricter = ACCESS.indexOf(now['x-access']) > ACCESS.indexOf(before['x-access']);
  const aliases = (before['x-aliases'] ?? []).filter((alias) => !now['x-aliases']?.includes(alias));
  const noBody = now.requestBody && { 'application/json': { schema: { type: 'object' } } };
  return [
    ...(isStricter ? [`now needs ${now['x-access']} access`] : []),
    ...aliases.map((alias) => `no longer answers as ${alias}`),
    ...compareInput(parametersOf(before), parametersOf(now), 'parameters'),
    ...compareContent(
      before.requestBody?.content ?? noBody,
      now.requestBody?.content,
      'body',
      compareInput,
    ),
    ...compareContent(
      before.responses[200].content,
      now.responses[200].content,
      'reply',
      compareOutput,
    ),
  ];
}

export function breakingChanges(released, current) {
  return Object.entries(released.paths).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([method, operation]) =>
      compareOperation(operation, current.paths[path]?.[method]).map(
        (problem) => `${method.toUpperCase()} ${path}: ${problem}`,
      ),
    ),
  );
}
