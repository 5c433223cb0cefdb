// Where each feature's view is mounted.
import type { ComponentType } from 'preact';
import type { Tab } from '../../state/trace.ts';
import { CompareView } from '../compare/compare-view.tsx';
import { StepDetails } from '../details/step-details.tsx';
import { Verdict } from '../diagnosis/verdict.tsx';
import { ReviewPanel } from '../redaction/review-panel.tsx';
import { ReplayView } from '../replay/replay-view.tsx';
import { RunList } from '../runs/run-list.tsx';
import { RunFigures } from '../statistics/run-figures.tsx';
import { StatisticsView } from '../statistics/statistics-view.tsx';
import { StoryView } from '../story/story-view.tsx';
import { WaterfallView } from '../waterfall/waterfall-view.tsx';

export const TAB_VIEWS: Record<Tab, ComponentType> = {
  Waterfall: WaterfallView,
  Story: StoryView,
  Replay: ReplayView,
  Statistics: StatisticsView,
  Compare: CompareView,
};

export const PARTS = { Verdict, RunFigures, RunList, StepDetails, ReviewPanel };
