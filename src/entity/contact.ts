import type { UseQueryResult } from '@tanstack/react-query';
import type { Output } from '#contract/routes.ts';
import { useRead } from '#src/api/hooks.ts';

const POLL_MS = 30_000;

export type Contact = Output<'GET /api/v1/contact'>;

export function reachesOut(contact: Contact | undefined): boolean {
  return Boolean(contact && !contact.offline && contact.level && contact.level !== 'stored');
}

export function useContact(): UseQueryResult<Contact> {
  return useRead('GET /api/v1/contact', {}, { poll: (contact) => reachesOut(contact) && POLL_MS });
}
