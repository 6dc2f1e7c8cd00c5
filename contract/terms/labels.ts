/** What a workspace labels its assets and alerts with. */
export const LABEL_KINDS = ['brand', 'organization', 'tag'] as const;
export type LabelKind = (typeof LABEL_KINDS)[number];

/** The spec calls a business unit an organization, which in Spoor is the team that people sign in to. */
export const LABEL_NOUNS: Record<LabelKind, string> = {
  brand: 'brand',
  organization: 'business unit',
  tag: 'tag',
};

/** INVENTORY tags label assets, and EVENT tags label alerts. */
export const TAG_TYPES = ['INVENTORY', 'EVENT'] as const;
export type TagType = (typeof TAG_TYPES)[number];

export const TAG_COLORS = [
  'yellow',
  'orange',
  'green',
  'green-2',
  'red',
  'purple',
  'gray',
  'dark gray',
  'blue',
  'black',
  'white',
  'indigo',
] as const;
export type TagColor = (typeof TAG_COLORS)[number];

/** Existing clients also write `dark-grey`. */
export function readTagColor(text: string): TagColor | undefined {
  const letters = (name: string): string => name.replace('grey', 'gray').replace(/[\s_-]/g, '');
  return TAG_COLORS.find((color) => letters(color) === letters(text.toLowerCase()));
}
