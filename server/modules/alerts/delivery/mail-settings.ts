import type { Selectable } from 'kysely';
import { audit } from '#server/platform/auth/audit.ts';
import type { Caller } from '#server/platform/auth/caller.ts';
import type { Migration } from '#server/platform/db/migrate.ts';
import type { WorkspaceDb, WorkspaceTables } from '#server/platform/db/tables.ts';
import { invalid } from '#server/platform/errors.ts';
import type { Parsed } from '#server/platform/module.ts';
import { isSafeForSecrets } from '#server/platform/outbound/address-rules.ts';
import { sealSecret } from '#server/platform/outbound/secrets.ts';
import type { Services } from '#server/platform/services.ts';

export type MailServer = Selectable<WorkspaceTables['mailServers']>;
type Settings = Omit<MailServer, 'tenantId' | 'sealedSecret'>;

const MICROSOFT_365 = {
  host: /\.office365\.com$/i,
  scope: 'https://outlook.office365.com/.default',
};

export const mailOAuthMigration: Migration = {
  database: 'workspace',
  name: '0752-mail-oauth',
  sql: `
    alter table mailServers rename column sealedPassword to sealedSecret;
    alter table mailServers add column authentication text not null default 'password';
    alter table mailServers add column tokenUrl text not null default '';
    alter table mailServers add column clientId text not null default '';
    alter table mailServers add column scope text not null default '';
  `,
};

export function findMailServer(db: WorkspaceDb, tenantId: number): Promise<MailServer | undefined> {
  return db
    .selectFrom('mailServers')
    .selectAll()
    .where('tenantId', '=', tenantId)
    .executeTakeFirst();
}

function forPassword(given: Settings): Settings {
  if (given.username && given.security === 'none') {
    throw invalid('A password is never sent unencrypted. Choose STARTTLS or TLS.', 'security');
  }
  return { ...given, tokenUrl: '', clientId: '', scope: '' };
}

function forOAuth(given: Settings): Settings {
  if (given.security === 'none') {
    throw invalid('A token is never sent unencrypted. Choose STARTTLS or TLS.', 'security');
  }
  const url = URL.parse(given.tokenUrl);
  if (!url || !isSafeForSecrets(url) || url.username || url.password) {
    throw invalid(
      'Give the https address of the token endpoint, with no secret in it.',
      'tokenUrl',
    );
  }
  if (!given.clientId) throw invalid('Enter the client id of the application.', 'clientId');
  const scope = given.scope || (MICROSOFT_365.host.test(given.host) ? MICROSOFT_365.scope : '');
  return { ...given, scope, username: given.username || given.sender };
}

/** A saved secret, and a token that it buys, go only to the servers for which it was entered. */
function keptSecret(known: MailServer | undefined, settings: Settings): string | null {
  const fields = ['host', 'authentication', 'tokenUrl'] as const;
  return known && fields.every((name) => known[name] === settings[name])
    ? known.sealedSecret
    : null;
}

export function saveMailServer(
  { workspace, config }: Services,
  caller: Caller,
  { password, clientSecret, ...given }: Parsed<'PUT /api/v1/mail-server'>,
): Promise<void> {
  const { tenantId } = caller;
  const usesOAuth = given.authentication === 'oauth2';
  const settings = usesOAuth ? forOAuth(given) : forPassword(given);
  const secret = usesOAuth ? clientSecret : password;
  const { host, port, username } = settings;

  return workspace.transaction().execute(async (db) => {
    const kept = keptSecret(await findMailServer(db, tenantId), settings);
    const sealed = secret ? sealSecret(config.dataDir, secret) : kept;
    if (usesOAuth && !sealed) throw invalid('Enter the client secret.', 'clientSecret');
    if (username && !sealed) throw invalid(`Enter the password of ${username}.`, 'password');

    const server = { ...settings, sealedSecret: username ? sealed : null };
    await db
      .insertInto('mailServers')
      .values({ tenantId, ...server })
      .onConflict((existing) => existing.doUpdateSet(server))
      .execute();
    const detail = usesOAuth ? `OAuth2 at ${new URL(settings.tokenUrl).host}` : '';
    await audit(db, caller, { action: 'mail-server.set', target: `${host}:${port}`, detail });
  });
}

export function deleteMailServer(workspace: WorkspaceDb, caller: Caller): Promise<void> {
  return workspace.transaction().execute(async (db) => {
    await db.deleteFrom('mailServers').where('tenantId', '=', caller.tenantId).execute();
    await audit(db, caller, { action: 'mail-server.delete', target: 'Mail server' });
  });
}
