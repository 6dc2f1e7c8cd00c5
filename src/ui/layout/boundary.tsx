import { Component, type ReactNode, Suspense } from 'react';
import { toast } from 'sonner';
import { Failed, Unseen } from './states.tsx';

const codeArrivals = new EventTarget();

/** React leaves a fallback up for 300 ms, however soon the code arrives, unless it is redrawn. */
export function revealLoadedCode(): void {
  setTimeout(() => codeArrivals.dispatchEvent(new Event('load')));
}

let refreshData: (() => Promise<void>) | undefined;

/** Sets what must finish before a part that threw is drawn again. */
export function beforeRetry(refresh: () => Promise<void>): void {
  refreshData = refresh;
}

export class MissingCode extends Error {
  override message = 'The server could not be reached, or Spoor was updated meanwhile.';
}

/** Without a server, a reload would trade the dashboard for the browser's error page. */
async function reloadIfServed(): Promise<void> {
  const response = await fetch('/', { method: 'HEAD' }).catch(() => null);
  if (response?.ok) location.reload();
  else toast.error('The server still cannot be reached', { id: 'unreachable' });
}

interface BoundaryProps {
  /** Drawn while the children's code loads. */
  fallback?: ReactNode;
  /** Puts the account of a failure where the children would have put themselves. */
  frame?: (failure: ReactNode) => ReactNode;
  children: ReactNode;
}

/** Keeps a part that throws, or whose code cannot be fetched, from taking the page with it. */
export class Boundary extends Component<BoundaryProps, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  private readonly redraw = (): void => this.forceUpdate();

  private readonly retry = async (): Promise<void> => {
    // A browser never fetches a failed module again, so there only a reload can help.
    if (this.state.error instanceof MissingCode) return reloadIfServed();
    await refreshData?.();
    this.setState({ error: undefined });
  };

  override componentDidMount(): void {
    codeArrivals.addEventListener('load', this.redraw);
  }

  override componentWillUnmount(): void {
    codeArrivals.removeEventListener('load', this.redraw);
  }

  override render(): ReactNode {
    const { error } = this.state;
    const { fallback = <Unseen />, frame, children } = this.props;
    if (!error) return <Suspense fallback={fallback}>{children}</Suspense>;

    const fault = new Error(`The dashboard met a fault of its own: ${error.message}`);
    const failure = (
      <Failed error={error instanceof MissingCode ? error : fault} retry={this.retry} />
    );
    return frame ? frame(failure) : failure;
  }
}
