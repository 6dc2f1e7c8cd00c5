async function entriesIn(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // Browsers hand a folder over in parts, and end with an empty one.
  for (;;) {
    const part = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
    if (part.length === 0) return entries;
    entries.push(...part);
  }
}

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const found = entry as FileSystemFileEntry;
    const file = await new Promise<File>(found.file.bind(found));
    // Its folders give its report's date and title.
    return [new File([file], entry.fullPath.slice(1), file)];
  }
  const entries = await entriesIn(entry as FileSystemDirectoryEntry);
  const visible = entries.filter(({ name }) => !name.startsWith('.'));
  return (await Promise.all(visible.map(filesUnder))).flat();
}

/** The files that were dropped, with all but the hidden ones in any dropped folder. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const dropped = [...items].map((item) => {
    const file = item.getAsFile();
    const itself = file ? [file] : [];
    const entry = item.webkitGetAsEntry();
    // A folder that cannot be listed stays in the list, where it is shown as unreadable.
    return entry?.isDirectory ? filesUnder(entry).catch(() => itself) : itself;
  });
  return (await Promise.all(dropped)).flat();
}
