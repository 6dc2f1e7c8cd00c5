import { LABEL_KINDS } from '#contract/terms/labels.ts';

export async function seedAccess({ admin }, secret) {
  const examples = { 'GET /api/v1/labels': { kind: 'tag' } };
  for (const kind of LABEL_KINDS) {
    const path = `/v0/workspace/${kind}`;
    const items = (item) => ({ [`${kind}s`]: [item] });
    const [{ id }] = await admin.call(`POST ${path}`, items({ name: secret, color: 'red' }));
    examples[`POST ${path}`] = items({ name: 'Another', color: 'blue' });
    examples[`PUT ${path}`] = items({ id, changedName: 'Renamed' });
    examples[`DELETE ${path}`] = items({ id });
  }
  return examples;
}
