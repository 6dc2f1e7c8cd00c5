import { type Access, type Role, ROLES } from '#contract/route.ts';

/** Whoever does something in a tenant: a person, a sensor or a command. */
export interface Actor {
  tenantId: number;
  /** How the audit log names them. For a person, the e-mail address. */
  username: string;
}

export interface Caller extends Actor {
  /** A session is the dashboard; a key is a script. */
  via: 'session' | 'key';
  userId: number;
  name: string;
  tenantName: string;
  role: Role;
  operator: boolean;
}

/** The holder of a key that can only import, into one source. */
export interface Sensor extends Actor {
  via: 'sensor';
  sourceId: number;
}

export function hasRole(caller: Caller, role: Role): boolean {
  return ROLES.indexOf(caller.role) >= ROLES.indexOf(role);
}

/** Why this caller may not use a route of that access, or null if they may. */
export function refusal(caller: Caller | Sensor, access: Access): string | null {
  if (access === 'public') return null;
  if (caller.via === 'sensor') {
    return access === 'importer' ? null : 'A sensor key can only import.';
  }
  if (access === 'operator') return caller.operator ? null : 'Only the operator may do this.';
  const role = access === 'importer' ? 'analyst' : access;
  return hasRole(caller, role) ? null : `This needs the ${role} role, and yours is ${caller.role}.`;
}
