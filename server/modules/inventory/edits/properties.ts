import type { Property } from '#contract/routes/attack-surface/inventory.ts';
import { LABEL_NOUNS, type LabelKind } from '#contract/terms/labels.ts';
import { asWord } from '#server/lib/json.ts';
import type { Asset } from '#server/modules/inventory/tables.ts';
import {
  isRemoval,
  readBit,
  readPriority,
  readRemovedState,
  readStatus,
  shown,
} from '#server/modules/inventory/words.ts';
import type { Label } from '#server/modules/workspace/labels.ts';
import { invalid } from '#server/platform/errors.ts';

const TEXT_PROPERTIES = [
  'primaryContact',
  'secondaryContact',
  'externalID',
  'externalMetadata',
  'note',
] as const;
const LABEL_PROPERTIES = ['tag', 'brand', 'organization'] as const;
const PROPERTIES = [
  'state',
  'removedState',
  'priority',
  'enterprise',
  'decided',
  ...LABEL_PROPERTIES,
  ...TEXT_PROPERTIES,
] as const;
const MAX_TEXT_LENGTH = 4000;

type Columns = Partial<
  Pick<
    Asset,
    'state' | 'removedState' | 'priority' | 'enterprise' | (typeof TEXT_PROPERTIES)[number]
  >
>;

export interface LabelEdit {
  kind: LabelKind;
  action: NonNullable<Property['action']>;
  labels: Label[];
}

export interface Edit {
  columns: Columns;
  labels: LabelEdit[];
  /** False hands the state back to discovery. Unless given, setting a state decides it. */
  decided?: boolean;
}

/** A label by name or by id. Ids may come as text, so a name is tried first. */
export function findLabel(
  known: readonly Label[],
  kind: LabelKind,
  given: unknown,
): Label | undefined {
  const ofKind = known.filter((label) => label.kind === kind);
  const text = asWord(given).trim().toLowerCase();
  const named =
    typeof given === 'number' ? undefined : ofKind.find(({ name }) => name.toLowerCase() === text);
  return named ?? ofKind.find(({ id }) => String(id) === text);
}

function readLabels(known: readonly Label[], kind: LabelKind, value: unknown): Label[] {
  const isList = typeof value === 'string' && !findLabel(known, kind, value);
  return (isList ? value.split(',').filter(Boolean) : [value ?? []].flat()).map((given) => {
    const label = findLabel(known, kind, given);
    if (label) return label;
    throw invalid(
      `There is no ${LABEL_NOUNS[kind]} ${shown(given)}. Create it in the workspace settings first.`,
    );
  });
}

function readText(name: string, value: unknown): string | null {
  const text =
    typeof value === 'object' && value !== null
      ? JSON.stringify(value)
      : String(value ?? '').trim();
  if (text.length > MAX_TEXT_LENGTH) {
    throw invalid(`${name} is longer than ${MAX_TEXT_LENGTH} characters.`);
  }
  return text || null;
}

function readColumns(name: (typeof PROPERTIES)[number], value: unknown): Columns {
  const isCleared = value === null || value === undefined || value === '';
  if (name === 'state') {
    const status = readStatus(value);
    return isRemoval(status) ? { removedState: status } : { state: status };
  }
  if (name === 'removedState') return { removedState: isCleared ? null : readRemovedState(value) };
  if (name === 'priority') return { priority: isCleared ? 'NONE' : readPriority(value) };
  if (name === 'enterprise') return { enterprise: !isCleared && readBit(value) ? 1 : 0 };
  return { [name]: readText(name, value) };
}

/** Reads properties as clients send them, or throws the 400 that names the one at fault. */
export function readEdit(properties: readonly Property[], known: readonly Label[]): Edit {
  const edit: Edit = { columns: {}, labels: [] };
  for (const { name: given, value, action } of properties) {
    const name = PROPERTIES.find((each) => each.toLowerCase() === given.toLowerCase());
    if (!name) {
      throw invalid(`${shown(given)} is not a property. Use one of ${PROPERTIES.join(', ')}.`);
    }
    if (name === 'decided') {
      edit.decided = Boolean(readBit(value));
      continue;
    }
    const kind = LABEL_PROPERTIES.find((each) => each === name);
    if (kind) {
      edit.labels.push({ kind, action: action ?? 'ADD', labels: readLabels(known, kind, value) });
      continue;
    }
    const columns = readColumns(name, action === 'REMOVE' && name !== 'state' ? null : value);
    edit.columns = { ...edit.columns, ...columns };
  }
  // Setting a state restores an asset, unless the same edit removes it.
  if (edit.columns.state) edit.columns.removedState ??= null;
  return edit;
}
