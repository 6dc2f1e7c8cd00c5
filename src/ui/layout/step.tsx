import { Check } from 'lucide-react';
import type { ReactNode } from 'react';

interface StepProps {
  number: number;
  title: string;
  done?: boolean;
  action?: ReactNode;
  children: ReactNode;
}

/** One item of a checklist, inside an `ol`. */
export function Step({ number, title, done, action, children }: StepProps): ReactNode {
  return (
    <li className="flex flex-wrap items-start gap-3 px-4 py-3">
      <span className="grid size-6 place-items-center rounded-full bg-accent-soft font-medium text-accent">
        {done ? <Check aria-label="Done" /> : number}
      </span>
      <div className="flex min-w-48 flex-1 flex-col gap-1 text-muted">
        <h3 className="text-base font-medium text-text">{title}</h3>
        {children}
      </div>
      {!done && action}
    </li>
  );
}
