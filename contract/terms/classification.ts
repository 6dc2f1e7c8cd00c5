export const CLASSIFICATIONS = ['malicious', 'suspicious', 'non_malicious'] as const;

/** An analyst's verdict on a value. The empty string is the spec's word for none. */
export type Classification = (typeof CLASSIFICATIONS)[number] | '';
