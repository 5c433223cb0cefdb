import { signal } from '@preact/signals';
import { formatCount } from '../../model/format.ts';
import { focusView, showDialog } from '../../state/dialogs.ts';
import { currentRun, overview, showTab, TABS, type Tab, tab } from '../../state/trace.ts';
import { List } from '../common/icons.tsx';
import { Splitter } from '../common/splitter.tsx';
import { Tabs } from '../common/tabs.tsx';
import { TraceText } from '../common/trace-text.tsx';
import { StepDetails } from '../details/step-details.tsx';
import { Verdict } from '../diagnosis/verdict.tsx';
import { HideOffer } from '../redaction/hide-selection.tsx';
import { RunList } from '../runs/run-list.tsx';
import { RunFigures } from '../statistics/run-figures.tsx';
import { TAB_VIEWS } from './views.tsx';

const runsWidth = signal(230);
const detailsWidth = signal(Math.round(Math.max(320, Math.min(560, innerWidth * 0.29))));
/** The others need the whole width, and select no single step. */
const TABS_WITH_DETAILS: Tab[] = ['Waterfall', 'Story', 'Replay'];

export function Workspace() {
  const View = TAB_VIEWS[tab.value];
  const severalRuns = (overview.value?.runs.length ?? 0) > 1;
  const backToRows = (event: KeyboardEvent) => {
    if (event.key === 'Escape' && !event.defaultPrevented) focusView();
  };
  return (
    <div
      class="workspace"
      style={{ '--runs-width': `${runsWidth.value}px`, '--details-width': `${detailsWidth.value}px` }}
    >
      {severalRuns && (
        <div class="runs-pane">
          <RunList />
          <Splitter label="Width of the run list" width={runsWidth} min={170} max={480} />
        </div>
      )}
      <div class="centre">
        <Summary />
        <Tabs label="Views" names={TABS} current={tab.value} onChange={showTab}>
          {currentRun.value && <View />}
        </Tabs>
      </div>
      {TABS_WITH_DETAILS.includes(tab.value) && (
        // biome-ignore lint/a11y/noStaticElementInteractions: it hears Escape from whatever has focus inside
        <div class="details-pane" onKeyDown={backToRows}>
          <Splitter label="Width of the details" width={detailsWidth} min={280} max={900} direction={-1} />
          <StepDetails />
        </div>
      )}
      <HideOffer />
    </div>
  );
}

function Summary() {
  const run = currentRun.value;
  const opened = overview.value;
  if (!opened) return null;
  return (
    <section class="summary" aria-label="Summary">
      {run && opened.runs.length > 1 && (
        <button type="button" class="button run-picker" onClick={() => showDialog('runs')}>
          <List aria-hidden="true" />
          <span class="ellipsis">
            <TraceText text={run.name} />
          </span>
          <span class="muted">
            run {formatCount(run.index + 1)} of {formatCount(opened.runs.length)}
          </span>
        </button>
      )}
      {!opened.complete && <p class="summary-note">Reading the file. These are its first steps.</p>}
      {opened.complete && !run && <p class="summary-note">The file holds no runs.</p>}
      {opened.complete && run && <Verdict />}
      {opened.complete && run && <RunFigures />}
    </section>
  );
}
