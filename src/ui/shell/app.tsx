import { useSignal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { isDialogOpen } from '../../state/dialogs.ts';
import { openTransfer } from '../../state/drop.ts';
import { attempt } from '../../state/notices.ts';
import { busy } from '../../state/open.ts';
import { scanning } from '../../state/redaction.ts';
import { isTyping, runKey } from '../../state/run-command.ts';
import { engine, overview, wording } from '../../state/trace.ts';
import { Dialogs } from './dialogs.tsx';
import { Header } from './header.tsx';
import { Alert, StatusBar } from './status-bar.tsx';
import { Welcome } from './welcome.tsx';
import { Workspace } from './workspace.tsx';
import './shell.css';
import './small-screens.css';

export function App() {
  const dragging = useSignal(false);
  useLayoutEffect(() => {
    const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes('Files') === true;
    addEventListener('keydown', runKey);
    addEventListener('dragover', (event) => {
      dragging.value = hasFiles(event);
      if (dragging.value) event.preventDefault();
    });
    addEventListener('dragleave', (event) => {
      if (!event.relatedTarget) dragging.value = false;
    });
    addEventListener('drop', (event) => {
      const { dataTransfer } = event;
      dragging.value = false;
      if (!dataTransfer || !hasFiles(event)) return;
      event.preventDefault();
      attempt(() => openTransfer(dataTransfer));
    });
    addEventListener('paste', ({ target, clipboardData }) => {
      if (clipboardData && !isTyping(target) && !isDialogOpen()) attempt(() => openTransfer(clipboardData));
    });
  }, []);

  // A new trace starts at its summary, however far down the last page was scrolled.
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    for (const box of [main.current, window]) box?.scrollTo(0, 0);
  }, [engine.value]);

  const scanned = wording.value?.hidden && !scanning.value && !busy.value;
  return (
    <div class="app">
      <Header />
      <Alert />
      <main ref={main} aria-busy={busy.value} data-scan={scanned ? 'done' : undefined}>
        {overview.value ? <Workspace /> : <Welcome />}
      </main>
      <StatusBar />
      <Dialogs />
      {dragging.value && <div class="drop-cover">Drop to open</div>}
    </div>
  );
}
