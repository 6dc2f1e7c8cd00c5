/** The kind of the document in which a tool or a list says something of a name's registration. */
export const REPORTED_NAME = 'reported-name';

export interface ReportedName {
  /** `new` is from a list of new registrations. `unchecked` was made up by a tool, and may not exist. */
  status: 'new' | 'registered' | 'unchecked';
  /** `YYYY-MM-DD`. */
  registered?: string;
}
