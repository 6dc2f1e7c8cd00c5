import { certificateFiles } from '#server/demo/certificate-files.ts';
import type { Module } from '#server/platform/module.ts';
import { asksForManyDocuments } from '#server/platform/pool/heavy-routes.ts';
import { certificateHandlers } from './handlers.ts';

export const certificatesModule: Module = {
  movable: true,
  heavy: [
    { routes: ['GET /pt/v2/ssl-certificate/history', 'GET /pt/v2/ssl-certificate/search/keyword'] },
    { routes: ['GET /pt/v2/ssl-certificate/search'], when: asksForManyDocuments },
  ],
  handlers: certificateHandlers,
  demo: { files: certificateFiles },
};
