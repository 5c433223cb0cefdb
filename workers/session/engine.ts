import type { Engine, EngineEvent } from '../../src/model/engine.ts';
import { createCompareApi } from '../analyze/compare/api.ts';
import { createDetailsApi } from '../analyze/details/api.ts';
import { createDiagnosisApi } from '../analyze/diagnosis/api.ts';
import { createReplayApi } from '../analyze/replay/api.ts';
import { createStatisticsApi } from '../analyze/statistics/api.ts';
import { createStoryApi } from '../analyze/story/api.ts';
import { createInteractiveApi } from '../export/interactive.ts';
import { createRedaction } from '../redact/redactor.ts';
import type { Scanner } from '../redact/scanner.ts';
import { createCoreApi } from './core.ts';
import { createReviewApi } from './review.ts';
import { Session } from './session.ts';

export function createSession(scanners: Scanner[], emit: (event: EngineEvent) => void): Session {
  return new Session(createRedaction(scanners), emit);
}

/** Every feature's part of the worker interface, over one session. */
export function createEngine(session: Session): Engine {
  return {
    core: createCoreApi(session),
    details: createDetailsApi(session),
    statistics: createStatisticsApi(session),
    review: createReviewApi(session),
    interactive: createInteractiveApi(session),
    replay: createReplayApi(session),
    compare: createCompareApi(session),
    diagnosis: createDiagnosisApi(session),
    story: createStoryApi(session),
  };
}
