import { Building2, Globe, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { VISIBILITIES, type Visibility, VISIBILITY_LABELS } from '#contract/terms/projects.ts';
import { Field } from '#src/ui/form/fields.tsx';
import { Badge } from '#src/ui/text/badge.tsx';

const LOOKS = {
  private: { icon: Building2, audience: 'Everyone in the organization' },
  analyst: { icon: Lock, audience: 'Only its creator and collaborators' },
  public: {
    icon: Globe,
    audience: 'Other organizations on this instance can read it, except what is TLP amber or red',
  },
};

export const visibilityOptions = VISIBILITIES.map((value) => ({
  value,
  label: VISIBILITY_LABELS[value],
}));

export function VisibilityBadge({ visibility }: { visibility: Visibility }): ReactNode {
  const { icon, audience } = LOOKS[visibility];
  return (
    <Badge icon={icon} title={audience} tone={visibility === 'public' ? 'accent' : 'neutral'}>
      {VISIBILITY_LABELS[visibility]}
    </Badge>
  );
}

export function VisibilityField(): ReactNode {
  return (
    <Field name="visibility" label="Visibility" labelled>
      {({ name, value, onChange }) => (
        <fieldset>
          <legend className="mb-1 font-medium">Visibility</legend>
          {VISIBILITIES.map((visibility) => (
            <label key={visibility} className="flex cursor-pointer items-baseline gap-2 py-1">
              <input
                type="radio"
                name={name}
                checked={value === visibility}
                onChange={() => onChange(visibility)}
                className="size-4 shrink-0 translate-y-0.75 accent-accent-solid"
              />
              <span className="w-14 shrink-0">{VISIBILITY_LABELS[visibility]}</span>
              <span className="text-xs text-muted">{LOOKS[visibility].audience}</span>
            </label>
          ))}
        </fieldset>
      )}
    </Field>
  );
}
