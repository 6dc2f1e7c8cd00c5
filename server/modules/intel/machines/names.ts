// What a machine is called. Every page, alert and summary that names one asks here.
import type { MachineName } from '#contract/routes/intel/machines.ts';
import type { IntelView } from '#server/modules/intel/intel-view.ts';
import { audit } from '#server/platform/auth/audit.ts';
import type { Actor } from '#server/platform/auth/caller.ts';
import { oneOf } from '#server/platform/db/sql.ts';
import { addressKey } from '#server/records/keys.ts';
import type { Device } from '#server/records/lease.ts';
import { holderAt, loadLeases } from './leases.ts';

type Namer = (address: string, device: Device | undefined) => MachineName;

/** Returns what joins a device's lease with the label and owner that people gave it. */
export async function loadLabels({ services, tenantId }: IntelView): Promise<Namer> {
  const rows = await services.workspace
    .selectFrom('machineLabels')
    .selectAll()
    .where('tenantId', '=', tenantId)
    .execute();
  const byDevice = new Map(rows.map((row) => [row.device, row]));

  return (address, device) => {
    const { mac = null, hostName = null } = device ?? {};
    const { label = null, owner = null } = byDevice.get(mac ?? '') ?? byDevice.get(address) ?? {};
    return { address, name: label ?? hostName, hostName, mac, label, owner };
  };
}

/** Returns a way to name each of these addresses as of a time, or as of now. */
export async function loadMachineNames(
  intel: IntelView,
  addresses: readonly string[],
): Promise<(address: string, at?: number) => MachineName> {
  const keys = new Map(addresses.map((address) => [address, addressKey(address)]));
  const leases = await loadLeases(
    intel,
    [...keys.values()].filter((key) => key !== null),
  );
  const named = await loadLabels(intel);

  return (address, at) => {
    const key = keys.get(address);
    return named(address, key ? holderAt(leases.get(key), at) : undefined);
  };
}

interface LabelEdit {
  at?: number;
  /** What is left out stays. Empty text or null clears it. */
  label?: string | null;
  owner?: string | null;
}

export async function labelMachine(
  intel: IntelView,
  actor: Actor,
  address: string,
  edit: LabelEdit,
): Promise<MachineName> {
  const { tenantId, services } = intel;
  const before = (await loadMachineNames(intel, [address]))(address, edit.at);
  const label = edit.label === undefined ? before.label : edit.label || null;
  const owner = edit.owner === undefined ? before.owner : edit.owner || null;
  const device = before.mac ?? address;

  await services.workspace.transaction().execute(async (db) => {
    // A label that was set before any lease was known moves to the device.
    await db
      .deleteFrom('machineLabels')
      .where('tenantId', '=', tenantId)
      .where(oneOf('device', [device, address]))
      .execute();
    if (label ?? owner) {
      await db.insertInto('machineLabels').values({ tenantId, device, label, owner }).execute();
    }
    const detail = `label ${label ?? 'none'}, owner ${owner ?? 'none'}`;
    await audit(db, actor, { action: 'machine.label', target: address, detail });
  });
  return { ...before, name: label ?? before.hostName, label, owner };
}
