import { text } from 'node:stream/consumers';
import { Command } from 'commander';
import { type Role, ROLES } from '#contract/route.ts';
import { email as emailField, newPassword, tenantName } from '#contract/user-fields.ts';
import { storePassword } from '#server/modules/account/passwords.ts';
import { turnCodesOff } from '#server/modules/account/sign-in/codes.ts';
import { audit } from '#server/platform/auth/audit.ts';
import { hashPassword, newToken } from '#server/platform/auth/secrets.ts';
import {
  createApiKey,
  createUser,
  ensureTenant,
  type User,
  userWithEmail,
} from '#server/platform/auth/users.ts';
import type { WorkspaceDb } from '#server/platform/db/tables.ts';
import { conflict, notFound } from '#server/platform/errors.ts';
import { parseInput } from '#server/platform/http/read-input.ts';
import {
  chooseTenant,
  COMMAND_LINE,
  dataOption,
  FIRST_TENANT,
  jsonOption,
  orgOption,
  setting,
  withServices,
} from './options.ts';

interface AddOptions {
  data: string;
  role: Role;
  org?: string;
  passwordStdin?: boolean;
  json?: boolean;
}

async function choosePassword(fromStdin = false): Promise<string> {
  if (!fromStdin) return newToken().slice(0, 20);
  return parseInput(newPassword, (await text(process.stdin)).replace(/\r?\n$/, ''));
}

async function addUser(
  address: string,
  { data, role, org, passwordStdin, json }: AddOptions,
): Promise<void> {
  const email = parseInput(emailField, address);
  const password = await choosePassword(passwordStdin);
  // JSON has no place for a generated password, so such an account is for scripts only.
  const passwordHash = json && !passwordStdin ? null : await hashPassword(password);

  await withServices(data, async ({ workspace }) => {
    const { key } = await workspace.transaction().execute(async (db) => {
      const only = org ? null : await chooseTenant(db);
      const tenantId =
        only ?? (await ensureTenant(db, parseInput(tenantName, org ?? FIRST_TENANT)));
      const userId = await createUser(db, { tenantId, email, role, passwordHash });
      await audit(
        db,
        { tenantId, username: COMMAND_LINE },
        { action: 'member.add', target: email, detail: role },
      );
      return createApiKey(db, { tenantId, userId }, 'Command line');
    });
    if (json) return console.log(JSON.stringify({ username: email, apiKey: key }));
    console.log(`Added ${email} as ${role}. These are shown only now:`);
    if (!passwordStdin) console.log(`  Password  ${password}`);
    console.log(`  API key   ${key}`);
  });
}

async function findAccount(db: WorkspaceDb, email: string): Promise<User> {
  const user = await userWithEmail(db, email);
  if (!user) throw notFound(`The account ${email}`);
  return user;
}

function resetCodes(address: string, { data }: Pick<AddOptions, 'data'>): Promise<void> {
  return withServices(data, async ({ workspace }) => {
    const user = await findAccount(workspace, parseInput(emailField, address));
    await turnCodesOff(workspace, { tenantId: user.tenantId, username: COMMAND_LINE }, user);
    console.log(`${user.email} can now sign in without a one-time code.`);
  });
}

async function resetPassword(
  address: string,
  { data, passwordStdin }: Pick<AddOptions, 'data' | 'passwordStdin'>,
): Promise<void> {
  const email = parseInput(emailField, address);
  const password = await choosePassword(passwordStdin);
  const passwordHash = await hashPassword(password);

  await withServices(data, ({ workspace }) =>
    workspace.transaction().execute(async (db) => {
      const user = await findAccount(db, email);
      if (!user.active) {
        throw conflict(`${email} is deactivated. An admin must reactivate it first.`);
      }
      await storePassword(
        db,
        { tenantId: user.tenantId, username: COMMAND_LINE },
        user.id,
        passwordHash,
      );
    }),
  );
  console.log(
    `The password of ${email} is reset. Its sessions and any link to single sign-on have ended.`,
  );
  if (!passwordStdin) console.log(`  Password  ${password}`);
}

export const userCommand = new Command('user').description('manage accounts');

userCommand
  .command('add')
  .description('add an account, and its organization if need be')
  .argument('<email>')
  .addOption(
    setting('--role <role>', 'what the account may do').choices(ROLES).makeOptionMandatory(),
  )
  .addOption(orgOption())
  .addOption(setting('--password-stdin', 'read the password from standard input'))
  .addOption(jsonOption())
  .addOption(dataOption())
  .action(addUser);

userCommand
  .command('reset-password')
  .description('give an account a new password')
  .argument('<email>')
  .addOption(setting('--password-stdin', 'read the password from standard input'))
  .addOption(dataOption())
  .action(resetPassword);

userCommand
  .command('reset-codes')
  .description("turn an account's one-time codes off")
  .argument('<email>')
  .addOption(dataOption())
  .action(resetCodes);
