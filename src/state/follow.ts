// Follow: tailing a file that is still being written.
import { computed, signal } from '@preact/signals';
import { announce, attempt } from './notices.ts';
import { asInput, fileHandle, openFiles, showChanged } from './open.ts';
import { engine, overview, revision, wording } from './trace.ts';

const LOOK_EVERY_MS = 700;

const pickFile = (globalThis as { showOpenFilePicker?(): Promise<FileSystemFileHandle[]> }).showOpenFilePicker?.bind(
  globalThis,
);

export const canFollow = pickFile !== undefined;
export const WHY_NO_FOLLOW =
  'Follow needs file handles, which this browser does not give to pages. Chrome and Edge do.';

const followed = signal<FileSystemFileHandle | null>(null);
export const following = computed(() => followed.value !== null && followed.value === fileHandle.value);

export async function toggleFollow(): Promise<void> {
  if (following.value) {
    followed.value = null;
    return;
  }
  if (!fileHandle.value) {
    // A file input gives no handle, so the file has to be picked once more.
    const [picked] = (await pickFile?.()) ?? [];
    if (!picked) throw new Error(WHY_NO_FOLLOW);
    await openFiles([asInput(await picked.getFile())], picked);
  }
  const handle = fileHandle.value;
  const files = overview.value?.files ?? [];
  if (!handle) return;
  if (files.length > 1 || files[0]?.packed) throw new Error('An archive cannot be followed. Open the plain file.');
  followed.value = handle;
  announce('Following the file.');
  attempt(() => tail(handle));
}

let latestTail = 0;

async function tail(handle: FileSystemFileHandle): Promise<void> {
  const mine = ++latestTail;
  const remote = engine.value;
  const wanted = () => mine === latestTail && following.value && engine.value === remote;
  try {
    while (remote && wanted()) {
      const file = await handle
        .getFile()
        .catch(() => Promise.reject(new Error('The followed file is gone. What was read of it stays open.')));
      const grown = file.size === overview.value?.files[0].bytes ? null : await remote.core.grow(file);
      if (grown && engine.value === remote) {
        showChanged(grown);
        const fresh = await remote.core.wording();
        // A newly found secret may stand in text that is already on screen.
        if (fresh.hidden?.values !== wording.value?.hidden?.values) revision.value++;
        wording.value = fresh;
      }
      await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
    }
  } finally {
    if (mine === latestTail) followed.value = null;
  }
}
