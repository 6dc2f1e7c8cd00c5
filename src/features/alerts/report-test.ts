import { toast } from 'sonner';
import { errorMessage } from '#src/ui/text/format.ts';

/** Says how a test delivery went. */
export function reportTest(test: Promise<{ error: string | null }>, arrived: string): void {
  test.then(
    ({ error }) => (error === null ? toast.success(arrived) : toast.error(error)),
    (failure: unknown) => toast.error(errorMessage(failure)),
  );
}
