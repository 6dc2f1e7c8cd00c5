/** One line of `spoor doctor`'s table. */
export interface Diagnosis {
  check: string;
  result: 'ok' | 'warning' | 'failed' | 'skipped';
  detail: string;
}
