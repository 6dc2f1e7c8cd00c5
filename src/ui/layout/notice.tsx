import { clsx } from 'clsx';
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

const TONES = {
  info: { Icon: Info, color: 'text-accent' },
  success: { Icon: CircleCheck, color: 'text-success' },
  warning: { Icon: TriangleAlert, color: 'text-warning' },
  danger: { Icon: CircleAlert, color: 'text-danger' },
};

interface NoticeProps {
  tone?: keyof typeof TONES;
  action?: ReactNode;
  children: ReactNode;
}

/** A line about what stands beside it: that it is partial, stale or refused. */
export function Notice({ tone = 'info', action, children }: NoticeProps): ReactNode {
  const { Icon, color } = TONES[tone];
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className={clsx(
        'flex flex-wrap items-baseline gap-2 rounded-md border border-current/25 bg-current/6 px-3 py-2',
        color,
      )}
    >
      <Icon className="translate-y-0.75" />
      <div className="min-w-0 flex-1 basis-48 wrap-anywhere text-text">{children}</div>
      {action && <div className="-my-0.5 ml-6 text-text">{action}</div>}
    </div>
  );
}
