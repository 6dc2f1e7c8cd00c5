import { useQueryClient } from '@tanstack/react-query';
import { type ReactNode, startTransition, useEffect, useState } from 'react';
import { Unseen } from '#src/ui/layout/states.tsx';

const CHECK_MS = 20;
const LONGEST_WAIT_MS = 400;

interface AfterRowsProps {
  fallback?: ReactNode;
  children: ReactNode;
}

/**
 * Holds a lesser part back until the page's table has its rows, or has been slow for a moment.
 * A browser makes six requests at a time and draws on one thread, so rows would otherwise come last.
 */
export function AfterRows({ fallback = <Unseen />, children }: AfterRowsProps): ReactNode {
  const client = useQueryClient();
  const [isDue, setIsDue] = useState(false);

  useEffect(() => {
    if (isDue) return undefined;
    const deadline = performance.now() + LONGEST_WAIT_MS;
    const timer = setInterval(() => {
      const isLoading = client.isFetching({ queryKey: ['table'] }) > 0;
      if (isLoading && performance.now() < deadline) return;
      clearInterval(timer);
      startTransition(() => setIsDue(true));
    }, CHECK_MS);
    return () => clearInterval(timer);
  }, [client, isDue]);
  return isDue ? children : fallback;
}
