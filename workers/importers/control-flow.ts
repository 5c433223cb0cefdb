// Frameworks raise exceptions to pause, steer and cancel. Those are no failures.
import type { StepStatus } from '../../src/model/step.ts';

const CONTROL_FLOW = new Map<string | undefined, StepStatus>([
  ['ParentCommand', 'ok'],
  ['GraphInterrupt', 'paused'],
  ['NodeInterrupt', 'paused'],
  ['GraphDrained', 'paused'],
  ['ApprovalRequired', 'paused'],
  ['CallDeferred', 'paused'],
  ['CancelledError', 'cancelled'],
  ['KeyboardInterrupt', 'cancelled'],
  ['GeneratorExit', 'cancelled'],
]);

/**
 * Python opens with the class. A class further down is only the cause of another exception.
 * PydanticAI's ApprovalRequired has no message, so one that has is the program's own, and pauses nothing.
 */
const LEADING_CLASS = /^(?!ApprovalRequired\([^)])(?:\w+\.)*(\w+)(?:[:(\r\n]|$)/;
/** LangGraph for JavaScript opens with the message, and names the class after a blank line. */
const CLASS_AFTER_MESSAGE = /\n\n(ParentCommand|GraphInterrupt|NodeInterrupt|GraphDrained)(?:[:(\r\n]|$)/;

/** The status of a step that ended with this error text. */
export function statusOfError(error = ''): StepStatus {
  return (
    CONTROL_FLOW.get(LEADING_CLASS.exec(error)?.[1]) ??
    CONTROL_FLOW.get(CLASS_AFTER_MESSAGE.exec(error)?.[1]) ??
    'error'
  );
}
