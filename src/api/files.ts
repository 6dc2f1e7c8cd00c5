import type { Input, Output, RouteName } from '#contract/routes.ts';
import { readFailure, send, toRequest, unreachable } from './client.ts';

interface UploadOptions {
  /** From 0 to 1. */
  onProgress?: (fraction: number) => void;
  signal?: AbortSignal;
}

/** Sends a file as the body of an upload route. `fetch` cannot report how far it has got. */
export async function upload<Name extends RouteName>(
  route: Name,
  input: Input<Name>,
  file: Blob,
  { onProgress, signal }: UploadOptions = {},
): Promise<Output<Name>> {
  const { method, url } = toRequest(route, input, { inQuery: true });
  const request = new XMLHttpRequest();
  await new Promise((resolve, reject) => {
    request.open(method, url);
    request.setRequestHeader('content-type', 'application/octet-stream');
    request.upload.addEventListener('progress', (event) =>
      onProgress?.(event.loaded / event.total),
    );
    request.addEventListener('load', resolve);
    request.addEventListener('error', () => reject(unreachable()));
    request.addEventListener('abort', () => reject(signal?.reason));
    signal?.addEventListener('abort', () => request.abort());
    request.send(file);
  });
  if (request.status !== 200) throw readFailure(request.status, request.responseText);
  return JSON.parse(request.responseText);
}

function attachmentName(disposition: string): string {
  const encoded = /filename\*=UTF-8''([^;]+)/i.exec(disposition)?.[1];
  if (encoded) return decodeURIComponent(encoded);
  return /filename="?([^";]+)/i.exec(disposition)?.[1] ?? 'download';
}

/** The file with which a `download` route answers. */
export async function fetchFile<Name extends RouteName>(
  route: Name,
  input: Input<Name>,
): Promise<File> {
  const response = await send(route, input);
  const name = attachmentName(response.headers.get('content-disposition') ?? '');
  return new File([await response.blob()], name);
}
