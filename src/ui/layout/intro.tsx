import type { ReactNode } from 'react';

interface IntroProps {
  text: ReactNode;
  action?: ReactNode;
  children: ReactNode;
}

/** The first part of a section, whose heading is the page's title. */
export function Intro({ text, action, children }: IntroProps): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-3">
      <div className="flex min-h-8 flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <p className="max-w-3xl flex-[1_1_16rem] text-muted">{text}</p>
        {action}
      </div>
      {children}
    </div>
  );
}
