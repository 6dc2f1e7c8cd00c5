import type { z } from 'zod';

type Issue = z.core.$ZodRawIssue;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of named fields',
  record: 'a set of named fields',
};
const FORMAT_NAMES: Record<string, string> = {
  email: 'an e-mail address',
  url: 'a web address',
  date: 'a date, written as YYYY-MM-DD',
  datetime: 'a time, written as YYYY-MM-DDTHH:MM:SSZ',
  guid: 'a GUID',
  uuid: 'a UUID',
};
const UNITS: Record<string, string> = { string: 'character', array: 'item' };

function amount(limit: number | bigint, unit?: string): string {
  const number = limit.toLocaleString('en');
  return unit ? `${number} ${unit}${limit === 1 ? '' : 's'}` : number;
}

function wordUpperLimit({ origin, maximum, inclusive }: Issue & { code: 'too_big' }): string {
  const unit = UNITS[origin];
  if (unit) return `can have at most ${amount(maximum, unit)}`;
  return `must be ${inclusive ? 'at most' : 'less than'} ${amount(maximum)}`;
}

function wordLowerLimit({ origin, minimum, inclusive }: Issue & { code: 'too_small' }): string {
  const unit = UNITS[origin];
  if (!unit) return `must be ${inclusive ? 'at least' : 'more than'} ${amount(minimum)}`;
  return minimum === 1 ? 'must not be empty' : `must have at least ${amount(minimum, unit)}`;
}

/**
 * Replaces Zod's own wording, which is for programmers, on the server and in forms. The text is
 * meant to follow its field's name. A schema's own message takes precedence.
 */
export function wordIssue(issue: Issue): string {
  if (issue.input === undefined) return 'is required';
  switch (issue.code) {
    case 'too_big':
      return wordUpperLimit(issue);
    case 'too_small':
      return wordLowerLimit(issue);
    case 'invalid_type':
      return `must be ${TYPE_NAMES[issue.expected] ?? 'of another kind'}`;
    case 'invalid_format':
      return `must be ${FORMAT_NAMES[issue.format] ?? 'written in another way'}`;
    case 'invalid_value': {
      const allowed = issue.values.filter((value) => value !== '').join(', ');
      return `${JSON.stringify(issue.input).slice(0, 80)} is not allowed; use one of ${allowed}`;
    }
    case 'unrecognized_keys':
      return `has no field called ${issue.keys.join(' or ')}`;
    default:
      return 'is in none of the accepted forms';
  }
}

/** `tags.0.name` is "the name of tag 1". */
function nameField(path: string): string {
  const spaced = path.replace(/(?<=[a-z])[A-Z]+/g, (capitals) => ` ${capitals.toLowerCase()}`);
  const numbered = spaced.replace(/(ies|sses|s)?\.(\d+)(?=\.|$)/g, (_, plural = '', index) => {
    const singular = plural === 'ies' ? 'y' : plural.slice(0, -2);
    return `${singular} ${Number(index) + 1}`;
  });
  const [innermost = '', ...outer] = numbered.split('.').reverse();
  if (outer.length === 0) return innermost || 'the value';
  return ['the ' + innermost, ...outer].join(' of ');
}

/** One problem as a sentence that can stand alone, away from its field. */
export function problemSentence(path: string, problem: string): string {
  const followsName = /^[a-z]+ /.test(problem) && !problem.includes(' is not allowed');
  const field = nameField(path);
  const standsAlone = !followsName && !path.includes('.');
  const sentence = standsAlone ? problem : `${field}${followsName ? '' : ':'} ${problem}`;
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}

const PROBLEMS_NAMED = 3;

/** The first few problems in one message, and a count of the rest. */
export function listProblems(
  problems: readonly (readonly [path: string, problem: string])[],
  describe = problemSentence,
): string {
  const named = problems.slice(0, PROBLEMS_NAMED).map(([path, problem]) => describe(path, problem));
  if (problems.length > PROBLEMS_NAMED) named.push(`and ${problems.length - PROBLEMS_NAMED} more`);
  return named.join('; ');
}
