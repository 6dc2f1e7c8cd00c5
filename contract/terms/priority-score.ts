export interface ScoreInputs {
  /** The base score, 0 to 10. */
  cvss: number | null;
  /** The probability of exploitation within 30 days, 0 to 1. */
  epss: number | null;
  knownExploited: boolean;
}

/** The most that each part can add. */
export const SCORE_WEIGHTS = { cvss: 50, epss: 25, kev: 25 } as const;

export type ScoreParts = Record<keyof typeof SCORE_WEIGHTS, number>;

/** Whole points, so that the parts shown add up to the score. What is unknown adds nothing. */
export function scoreParts({ cvss, epss, knownExploited }: ScoreInputs): ScoreParts {
  return {
    cvss: Math.round((SCORE_WEIGHTS.cvss * (cvss ?? 0)) / 10),
    // Nearly all probabilities are below 0.1; the root keeps those apart.
    epss: Math.round(SCORE_WEIGHTS.epss * Math.sqrt(epss ?? 0)),
    kev: knownExploited ? SCORE_WEIGHTS.kev : 0,
  };
}

/** From 0 to 100. */
export function priorityScore(inputs: ScoreInputs): number {
  const { cvss, epss, kev } = scoreParts(inputs);
  return cvss + epss + kev;
}
