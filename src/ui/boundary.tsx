import { Component, type ReactNode, Suspense } from 'react';
import { Failed } from './states.tsx';

const codeArrivals = new EventTarget();

/** React leaves a fallback up for 300 ms, however soon the code arrives, unless it is redrawn. */
export function revealLoadedCode(): void {
  setTimeout(() => codeArrivals.dispatchEvent(new Event('load')));
}

interface BoundaryProps {
  /** Drawn while the children's code loads. */
  fallback?: ReactNode;
  children: ReactNode;
}

/** Keeps a part that throws, or whose code cannot be fetched, from taking the page with it. */
export class Boundary extends Component<BoundaryProps, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  private readonly redraw = (): void => this.forceUpdate();

  override componentDidMount(): void {
    codeArrivals.addEventListener('load', this.redraw);
  }

  override componentWillUnmount(): void {
    codeArrivals.removeEventListener('load', this.redraw);
  }

  override render(): ReactNode {
    const { error } = this.state;
    // A browser never fetches a failed module again, so only a reload can help.
    if (error) return <Failed error={error} retry={() => location.reload()} />;
    const { fallback = <template data-loading />, children } = this.props;
    return <Suspense fallback={fallback}>{children}</Suspense>;
  }
}
