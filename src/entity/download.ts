import { toast } from 'sonner';
import type { Input, RouteName } from '#contract/routes.ts';
import { fetchFile } from '#src/api/files.ts';
import { saveFile } from '#src/ui/save-file.ts';
import { errorMessage } from '#src/ui/text/format.ts';

/** Saves the file with which a `download` route answers. A failure is shown in a toast. */
export function download<Name extends RouteName>(route: Name, input: Input<Name>): void {
  fetchFile(route, input).then(saveFile, (error: unknown) => toast.error(errorMessage(error)));
}
