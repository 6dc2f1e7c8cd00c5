import type { IncomingMessage } from 'node:http';
import type { FastifyInstance } from 'fastify';
import type { z } from 'zod';
import type { Access, Route, Routes } from '#contract/route.ts';
import type { Contract } from '#contract/routes.ts';
import type { EnrichmentRecord } from '#contract/routes/lookup/enrichment.ts';
import type { Value } from '#contract/values/values.ts';
import type { Caller, Sensor } from './auth/caller.ts';
import type { Batched } from './batches.ts';
import type { Migration } from './db/migrate.ts';
import type { HeavyRoutes } from './pool/heavy-routes.ts';
import type { Services } from './services.ts';

declare module './services.ts' {
  interface Services {
    modules: readonly Module[];
  }
}

/** The little that handlers know of HTTP. */
export interface Exchange {
  clientAddress: string;
  /** The caller is the official Python client, which gives two tag routes other meanings. */
  fromPythonClient?: boolean;
  sessionToken: string | undefined;
  /** Sets the session cookie, or clears it. */
  setSessionToken(token: string | null): void;
  /** The body of an upload route. */
  body: IncomingMessage;
}

type CallerWith<Level extends Access> = Level extends 'public'
  ? Caller | null
  : Level extends 'importer'
    ? Caller | Sensor
    : Caller;

/** What a handler receives. */
export interface Call<Input, Who = Caller> {
  input: Input;
  caller: Who;
  services: Services;
  exchange: Exchange;
}

/** The input of a route as its handler receives it: checked, with defaults filled in. */
export type Parsed<Name extends keyof Contract> = z.output<Contract[Name]['input']>;

/** Any list at the top of a reply may be given in batches. It is then sent as it is read. */
type Streamable<Reply> = Reply extends readonly unknown[]
  ? Reply
  : { [Field in keyof Reply]: OrBatched<Reply[Field]> };
type OrBatched<Field> = Field extends (infer Item)[] ? Field | Batched<Item> : Field;

export type Handlers<Group extends Routes> = {
  [Key in keyof Group]: Group[Key] extends Route
    ? (
        call: Call<z.output<Group[Key]['input']>, CallerWith<Group[Key]['access']>>,
      ) => Promise<Streamable<z.input<Group[Key]['output']>>>
    : never;
};

/** A call of a route that the contract marks as a lookup. */
export interface Lookup {
  route: string;
  /** The value or keyword, in its normal form. For a bulk lookup, each of them. */
  focus: string[];
  input: Record<string, unknown>;
  /** The address of the dashboard's page that made the call. */
  page: string | undefined;
}

type NetworkField =
  | 'network'
  | 'autonomousSystemNumber'
  | 'autonomousSystemName'
  | 'country'
  | 'latitude'
  | 'longitude';

/** What a module can tell of a value without being asked by an analyst. */
export interface ValueFacts extends Pick<EnrichmentRecord, NetworkField> {
  systemTags?: string[];
  sinkhole?: boolean;
  dynamicDns?: boolean;
}

/**
 * One part of the product; `modules/registry.ts` lists them all. A lower layer that needs
 * something of a higher one adds a hook here through `declare module`, and calls it on every module.
 */
export interface Module {
  migrations?: readonly Migration[];
  handlers?: Partial<Handlers<Contract>>;
  /**
   * Its handlers keep nothing in memory and use neither session nor request body, so a heavy
   * request may be answered in another thread.
   */
  movable?: true;
  /** The routes of a movable module whose work grows with its data. */
  heavy?: readonly HeavyRoutes[];
  /**
   * Runs before the handler of a lookup, and may refuse it by throwing. It returns which live
   * sources gave no whole answer, if any, in plain ASCII.
   */
  beforeLookup?(services: Services, caller: Caller, lookup: Lookup): Promise<string | void>;
  /** Keyed by each value's text. Values of which it knows nothing are left out. */
  describeValues?(
    services: Services,
    tenantId: number,
    values: readonly Value[],
  ): Promise<Map<string, ValueFacts>>;
  /** Adds routes that speak another protocol than the contract's, and check their own callers. */
  serveHttp?(app: FastifyInstance, services: Services): void;
  /** Runs once as the server starts. What it returns runs as the server stops. */
  onServe?(services: Services): Promise<(() => Promise<void>) | void>;
}
