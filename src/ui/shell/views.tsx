// The view behind each tab.
import type { ComponentType } from 'preact';
import type { Tab } from '../../state/trace.ts';
import { CompareView } from '../compare/compare-view.tsx';
import { ReplayView } from '../replay/replay-view.tsx';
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
