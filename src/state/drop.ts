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
  if (entries.some((entry) => entry?.isDirectory)) return openFiles(await filesUnder(entries));

  const files = Array.from(transfer.files, asInput);
  const handle = entries.length === 1 && entries[0] ? await items[0].getAsFileSystemHandle?.().catch(() => null) : null;
  return openFiles(files, handle?.kind === 'file' ? (handle as FileSystemFileHandle) : null);
}

async function filesUnder(tops: (FileSystemEntry | null)[]): Promise<InputFile[]> {
  const files: InputFile[] = [];
  const waiting = [...tops];
  // One file past the limit is enough for the engine to refuse the lot.
  while (waiting.length > 0 && files.length <= LIMITS.files) {
    const entry = waiting.pop();
    if (entry?.isFile) {
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      files.push({ file, path: entry.fullPath.slice(1) });
    } else if (entry) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const nextBatch = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) waiting.push(...batch);
    }
  }
  return files.sort((a, b) => a.path.localeCompare(b.path));
}
