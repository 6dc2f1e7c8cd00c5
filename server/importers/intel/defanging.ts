const DEFANGED = /\w ?[[({] ?(?:\.|dot) ?[\])}] ?\w|\bhxxps?\b|\[:(?:\/\/)?\]/i;

export function usesDefanging(text: string): boolean {
  return DEFANGED.test(text);
}
