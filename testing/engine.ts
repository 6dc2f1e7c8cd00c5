import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { pointAtRemoteStore } from '#server/store/sightings/move.ts';
import { nodeUrls } from '#server/store/sightings/postgres/nodes.ts';

/** Set by `npm run test:postgres` and `npm run test:cluster`, which start that server. */
const serverUrl = process.env.SPOOR_TEST_SIGHTINGS_URL;

/** The address of a new, empty database on the server under test. */
export async function newDatabase() {
  const name = `test_${randomBytes(6).toString('hex')}`;
  const client = new pg.Client(nodeUrls(serverUrl).at(-1));
  await client.connect();
  await client.query(`create database ${name}`).finally(() => client.end());
  return serverUrl.replace(/\/\w+$/, `/${name}`);
}

/** Points a prepared data folder at the engine under test; by default that is the embedded one. */
export async function chooseEngine(dataDir) {
  if (serverUrl) await pointAtRemoteStore(dataDir, await newDatabase());
}
