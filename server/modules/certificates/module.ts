import { certificateFiles } from '#server/demo/certificate-files.ts';
import type { Module } from '#server/platform/module.ts';
import { certificateHandlers } from './handlers.ts';

export const certificatesModule: Module = {
  movable: true,
  handlers: certificateHandlers,
  demo: { files: certificateFiles },
};
