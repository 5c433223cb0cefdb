import type { InputFile } from '../model/engine.ts';
import { LIMITS } from '../model/limits.ts';
import { asInput, openFiles } from './open.ts';

type ItemWithHandle = DataTransferItem & { getAsFileSystemHandle?(): Promise<FileSystemHandle | null> };

/** Opens what was dropped or pasted: files, folders or text. Call it during the event, while its data can be read. */
export async function openTransfer(transfer: DataTransfer): Promise<void> {
  const items: ItemWithHandle[] = Array.from(transfer.items).filter(({ kind }) => kind === 'file');
  if (items.length === 0) {
    const text = transfer.getData('text/plain');
    return text === '' ? undefined : openFiles([{ file: new Blob([text]), path: 'pasted.json' }]);
  }
  const entries = items.map((item) => item.webkitGetAsEntry());
  const handles = () => Promise.all(items.map((item) => item.getAsFileSystemHandle?.().catch(() => null)));
  if (entries.some((entry) => entry?.isDirectory)) {
    // Chromium cannot read entries on a file:// page. Elsewhere they are better: handles refuse some folders.
    const needsHandles = location.protocol === 'file:' && items[0].getAsFileSystemHandle;
    return openFiles(await filesUnder((needsHandles ? await handles() : entries).filter((top) => top != null)));
  }

  const files = Array.from(transfer.files, asInput);
  const [handle] = entries.length === 1 && entries[0] ? await handles() : [];
  return openFiles(files, handle?.kind === 'file' ? (handle as FileSystemFileHandle) : null);
}

type Dropped = FileSystemEntry | FileSystemHandle;

/** A file's contents, or what a folder holds. */
async function contentsOf(dropped: Dropped): Promise<File | Dropped[]> {
  const children: Dropped[] = [];
  if ('kind' in dropped) {
    if (dropped.kind === 'file') return (dropped as FileSystemFileHandle).getFile();
    for await (const child of (dropped as unknown as { values(): AsyncIterable<Dropped> }).values())
      children.push(child);
  } else {
    if (dropped.isFile) return new Promise((resolve, reject) => (dropped as FileSystemFileEntry).file(resolve, reject));
    const reader = (dropped as FileSystemDirectoryEntry).createReader();
    const nextBatch = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) children.push(...batch);
  }
  return children;
}

async function filesUnder(tops: Dropped[]): Promise<InputFile[]> {
  const files: InputFile[] = [];
  const waiting = tops.map((dropped) => ({ dropped, path: dropped.name }));
  // One file past the limit is enough for the engine to refuse the lot.
  for (let next = waiting.pop(); next && files.length <= LIMITS.files; next = waiting.pop()) {
    const contents = await contentsOf(next.dropped).catch(() => {
      throw new Error('The browser could not read the dropped folder. Choose it with the command “Open a folder”.');
    });
    if (contents instanceof File) files.push({ file: contents, path: next.path });
    else for (const dropped of contents) waiting.push({ dropped, path: `${next.path}/${dropped.name}` });
  }
  if (files.length === 0) throw new Error('The dropped folder holds no files. Drop a trace file.');
  return files.sort((a, b) => a.path.localeCompare(b.path));
}
