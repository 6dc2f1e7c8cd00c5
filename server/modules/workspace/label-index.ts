import { LABEL_NOUNS, type LabelKind, TAG_TYPES, type TagType } from '#contract/terms/labels.ts';
import { conflict, invalid, notFound } from '#server/platform/errors.ts';
import type { Label } from './labels.ts';

/** How a request points at a label. The id wins where both are given. */
export interface LabelChoice {
  id?: number;
  name?: string;
  type?: TagType;
}

type Named = Pick<Label, 'name' | 'type'>;

const keyOf = ({ name, type }: Named): string => `${type} ${name.toLowerCase()}`;

/** One kind of a tenant's labels, held in memory while a bulk call is checked against them. */
export class LabelIndex {
  private readonly byId: Map<number, Label>;
  private readonly byName: Map<string, Label>;
  private readonly taken: Set<string>;

  constructor(
    private readonly kind: LabelKind,
    labels: readonly Label[],
  ) {
    this.byId = new Map(labels.map((label) => [label.id, label]));
    this.byName = new Map(labels.map((label) => [keyOf(label), label]));
    this.taken = new Set(this.byName.keys());
  }

  /** Finds a label by what it was called when the call began. */
  find({ id, name, type }: LabelChoice): Label {
    if (id !== undefined) {
      const label = this.byId.get(id);
      if (!label) throw notFound(`The ${LABEL_NOUNS[this.kind]} with the id ${id}`);
      return label;
    }
    if (name === undefined) {
      throw invalid(`Give the id or the name of each ${LABEL_NOUNS[this.kind]}.`);
    }
    const types = type ? [type] : [null, ...TAG_TYPES];
    const [label, other] = types.flatMap(
      (each) => this.byName.get(keyOf({ name, type: each })) ?? [],
    );
    if (!label) throw notFound(`The ${LABEL_NOUNS[this.kind]} "${name}"`);
    if (other) throw invalid(`Two tags are called "${name}". Give the type: INVENTORY or EVENT.`);
    return label;
  }

  /** Takes a name, or throws if it is taken in any case of letters. */
  claim(named: Named): void {
    if (this.taken.has(keyOf(named))) {
      throw conflict(
        `The ${LABEL_NOUNS[this.kind]} "${named.name}" would exist twice. Nothing was changed.`,
      );
    }
    this.taken.add(keyOf(named));
  }

  release(named: Named): void {
    this.taken.delete(keyOf(named));
  }
}
