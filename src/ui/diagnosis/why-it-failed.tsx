import type { StepIndex } from '../../model/step.ts';

import { useQuery } from '../../state/use-query.ts';
import { RoleBox } from './findings.tsx';

export function WhyItFailed({ step }: { step: StepIndex }) {
  const { value, pending } = useQuery((engine) => engine.diagnosis.role(step), [step]);
  return value && !pending ? <RoleBox role={value} /> : null;
}
