import { UnreadableFile } from '#server/importers/importer.ts';
import { asAppError, errorMessage } from '#server/platform/errors.ts';
import { logError } from '#server/platform/log.ts';
import { OutboundError } from '#server/platform/outbound/outbound.ts';
import { ServiceFault } from '#server/providers/service.ts';

/** Whatever a provider or a feed threw, as a fault to show. One that nobody foresaw is logged too. */
export function asFault(error: unknown, stopping?: AbortSignal): ServiceFault {
  if (error instanceof ServiceFault) return error;
  if (error instanceof UnreadableFile) return new ServiceFault('failed', error.message);
  const isForeseen = error instanceof OutboundError || asAppError(error) || stopping?.aborted;
  if (!isForeseen) logError('A live source failed', error);
  return new ServiceFault('failed', errorMessage(error));
}
