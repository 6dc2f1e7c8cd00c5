/** One spelling for free text that people pivot on: case, width and spacing make no difference. */
export function foldText(text: string): string {
  return text.normalize('NFKC').replace(/\s+/g, ' ').trim().toLowerCase();
}
