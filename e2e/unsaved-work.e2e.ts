import { rowsOf } from './checks.ts';
import { expect, test } from './fixtures.ts';

const button = (scope, name) => scope.getByRole('button', { name, exact: true });

test('an article’s draft survives leaving, and merges with a colleague’s edit', async ({
  page,
  admin,
}) => {
  const first = { title: 'Heron', summary: 'See notevil[.]example', tlp: 'green' };
  const indicators = [{ type: 'domain', value: 'notevil.example' }];
  const { guid } = await admin.call('POST /api/v1/articles', { ...first, indicators });
  const [report, mine] = [page.getByLabel('Report', { exact: true }), 'TLP:RED See evil[.]example'];
  await page.goto(`/intel/articles/${guid}`);
  await page.getByRole('link', { name: 'Edit', exact: true }).click();
  await report.fill(mine);
  await page.goBack();

  const theirs = { title: 'Grey heron', summary: 'Theirs: notevil[.]example' };
  await admin.call('PUT /api/v1/articles/:guid', { ...first, ...theirs, guid, indicators });
  await page.getByRole('link', { name: 'Edit', exact: true }).click();
  await expect(report).toHaveValue(mine);
  await button(page, 'Save article').click();
  await expect(page.getByLabel('Report, as saved')).toHaveValue(theirs.summary);
  await expect(page.getByLabel('Title')).toHaveValue(theirs.title);

  await button(page, 'Save article').click();
  await page.getByRole('link', { name: 'Edit', exact: true }).click();
  await expect(report).toHaveValue(mine);
  await expect(page.getByText('Your unsaved draft')).toBeHidden();
  expect(await admin.call('GET /pt/v2/articles/:guid', { guid })).toMatchObject({
    title: theirs.title,
    tlp: 'red',
    indicators: [{ values: ['evil.example'] }],
  });
});

test('Done adds a typed tag, and taking a bulk tag back spares who had it', async ({
  page,
  admin,
}) => {
  const { guid: project } = await admin.call('PUT /pt/v2/project', { name: 'Heron' });
  await admin.call('PUT /pt/v2/artifact', { project, query: 'had.example', tags: ['seen'] });
  await admin.call('PUT /pt/v2/artifact', { project, query: 'new.example' });
  await page.goto(`/projects/${project}`);
  for (const index of [0, 1]) {
    await rowsOf(page, 'Artifacts').nth(index).getByRole('checkbox').check();
  }
  await button(page, 'Tag').last().click();

  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Tag', { exact: true }).fill('seen');
  await button(dialog, 'Add').click();
  await expect(dialog).toContainText('Saved');
  await dialog.getByRole('button', { name: /Remove.*seen/ }).click();
  await dialog.getByLabel('Tag', { exact: true }).fill('typed');
  await button(dialog, 'Done').click();
  const tags = async () =>
    (await admin.call('GET /pt/v2/artifact', { project })).artifacts.map((each) => each.user_tags);
  await expect.poll(tags).toEqual([['seen', 'typed'], ['typed']]);
});

test('a saved graph reopens at its newest version, and knows when it is not saved', async ({
  page,
  admin,
}) => {
  const { guid: project } = await admin.call('PUT /pt/v2/project', { name: 'Heron' });
  const graphs = '/api/v1/projects/:project/graphs';
  const nodes = ['a', 'b', 'c'].map((name, x) => ({
    type: 'domain',
    value: `${name}.example`,
    x: x * 300,
    y: 0,
  }));
  const { id } = await admin.call(`POST ${graphs}`, {
    project,
    name: 'Ties',
    nodes: nodes.slice(0, 1),
  });
  const saveElsewhere = (version) =>
    admin.call(`PUT ${graphs}/:id`, {
      project,
      id,
      version,
      name: 'Ties',
      nodes: nodes.slice(0, version + 1),
    });
  const [cards, notSaved] = [page.locator('.react-flow__node'), page.getByText('Not saved')];

  await page.goto(`/projects/${project}?tab=graphs`);
  await page.getByRole('link', { name: 'Ties', exact: true }).click();
  await expect(cards).toHaveCount(1);
  await page.goBack();
  await saveElsewhere(1);
  await page.getByRole('link', { name: 'Ties', exact: true }).click();
  await expect(cards).toHaveCount(2);
  await expect(notSaved).toBeHidden();

  await page.goto(`${page.url()}?start=2024-03-01&end=2024-03-09`);
  await expect(notSaved).toBeVisible();
  await saveElsewhere(2);
  await button(page, 'Save').click();
  await expect(page.getByText('has saved a newer version')).toBeVisible();
  await button(page, 'Save over it').click();
  await expect(notSaved).toBeHidden();
  await expect(cards).toHaveCount(2);
});
