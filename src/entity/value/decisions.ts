import { Check, Undo2, X } from 'lucide-react';

/** What puts an alert or a match into each state. */
export const DECISIONS = {
  new: { verb: 'Reopen', icon: Undo2 },
  acknowledged: { verb: 'Acknowledge', icon: Check },
  dismissed: { verb: 'Dismiss', icon: X },
};
