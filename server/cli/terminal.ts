/** Collected text must not move the cursor or recolour the terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`);
}

export function printTable(rows: string[][]): void {
  const cells = rows.map((row) => row.map(printable));
  const widthOf = (column: number): number =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0);
  const widths = cells[0]?.map((_, column) => widthOf(column)) ?? [];
  for (const row of cells) {
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
  }
}

export const formatCount = (count: number): string => count.toLocaleString('en');

/** Runs `stop` at Ctrl+C or SIGTERM. A second signal ends the process at once. */
export function stopOnSignal(stop: () => Promise<void>): void {
  const signals = ['SIGINT', 'SIGTERM'] as const;
  function onSignal(): void {
    for (const signal of signals) process.off(signal, onSignal);
    void stop().then(() => process.exit(0));
  }
  for (const signal of signals) process.on(signal, onSignal);
}
