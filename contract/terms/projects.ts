export const VISIBILITIES = ['private', 'analyst', 'public'] as const;

/** Who reads a project: its organization, its creator and collaborators, or the whole instance. */
export type Visibility = (typeof VISIBILITIES)[number];

export const VISIBILITY_LABELS: Record<Visibility, string> = {
  private: 'Private',
  analyst: 'Personal',
  public: 'Public',
};
