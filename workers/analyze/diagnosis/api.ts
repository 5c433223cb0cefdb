import type { Cause, DiagnosisApi } from '../../../src/model/diagnosis.ts';
import { runOf } from '../../assemble/trace.ts';
import type { Context } from '../../session/context.ts';
import { diagnose } from './diagnose.ts';
import { roleOf } from './role.ts';
import { verdictOf } from './verdict.ts';

export function createDiagnosisApi(context: Context): DiagnosisApi {
  return {
    causes() {
      const raw = context.raw();
      const { runs } = raw.trace;
      return context.task('Diagnosing runs', async (tick) => {
        const causes: (Cause | null)[] = [];
        for (const run of runs) {
          causes.push((await diagnose(raw, run))?.cause ?? null);
          await tick(run.index / runs.length);
        }
        return causes;
      });
    },
    diagnose: (run) => diagnose(context.raw(), context.raw().trace.runs[run]),
    verdict: (run) => verdictOf(context.raw(), context.screen(), context.raw().trace.runs[run]),
    async role(step) {
      const raw = context.raw();
      const exists = step >= 0 && step < raw.trace.steps.count;
      return exists ? roleOf(raw, context.screen(), runOf(raw.trace, step), step) : null;
    },
  };
}
