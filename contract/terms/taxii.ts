export const TAXII_MEDIA_TYPE = 'application/taxii+json;version=2.1';
export const STIX_MEDIA_TYPE = 'application/stix+json;version=2.1';

/** The one API root, whose collections are the lists. */
export const TAXII_ROOT = '/taxii2/lists/';
