import type { ReactNode } from 'react';
import type { SensorsChecked } from '#contract/routes/intel/intel-fields.ts';
import { ImportButton } from '#src/entity/import-button.tsx';
import { State } from '#src/ui/layout/states.tsx';

/** `zeek (2024-01-02 to 2024-03-04) and suricata (2024-02-01)` */
export function describeSensors(sensors: SensorsChecked): string {
  const described = sensors.map(({ name, firstSeen, lastSeen, contacts }) => {
    const days = new Set([firstSeen.slice(0, 10), lastSeen.slice(0, 10)]);
    return `${name} (${[...days].join(' to ')}${contacts ? '' : ', contacts off'})`;
  });
  return new Intl.ListFormat('en-GB').format(described);
}

export function NoSensors(): ReactNode {
  return (
    <State
      kind="not-checked"
      title="There are no logs from inside your network"
      action={<ImportButton>Import a log</ImportButton>}
    >
      Sensor, resolver and proxy logs show what your machines contacted.
    </State>
  );
}
