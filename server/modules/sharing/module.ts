import type { Module } from '#server/platform/module.ts';
import { serveMispFeeds } from './misp-feed.ts';
import { serveTaxii } from './taxii.ts';

export const sharingModule: Module = {
  serveHttp(app, services) {
    serveTaxii(app, services);
    serveMispFeeds(app, services);
  },
};
