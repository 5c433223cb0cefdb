import { save } from '../../state/notices.ts';
import { engine, runIndex } from '../../state/trace.ts';
import { readTheme } from './theme.ts';

export async function saveGif(): Promise<void> {
  if (engine.value) save(await engine.value.replay.gif(runIndex.value, readTheme()));
}
