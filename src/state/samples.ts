import claim from '../../fixtures/samples/answer-check.jsonl?raw';
import rollback from '../../fixtures/samples/checkpoint-rollback.jsonl?raw';
import guardrail from '../../fixtures/samples/guardrail.jsonl?raw';
import loop from '../../fixtures/samples/loop.jsonl?raw';
import mcp from '../../fixtures/samples/mcp-session.jsonl?raw';
import memory from '../../fixtures/samples/memory-error.jsonl?raw';
import subagent from '../../fixtures/samples/subagent-timeout.jsonl?raw';
import refund from '../../fixtures/samples/support-bot.jsonl?raw';
import toolError from '../../fixtures/samples/tool-error.jsonl?raw';
import success from '../../fixtures/samples/trip-planner.jsonl?raw';

/** The file name shows in the header, where it marks the trace as a sample. */
function sample(name: string, text: string, title: string, description: string) {
  return { title, description, fileName: `sample-${name}.jsonl`, text };
}

export const SAMPLES = [
  sample('support-bot', refund, 'A refund that fails', 'An expired key, three retries, then the fixed run.'),
  sample('trip-planner', success, 'A run that works', 'A LangGraph agent plans a day in Porto.'),
  sample('tool-error', toolError, 'A tool error', 'A database query fails and ends the run.'),
  sample('loop', loop, 'A loop', 'The same lookup until no turns are left.'),
  sample('answer-check', claim, 'An unsupported claim', 'Nothing was found, but the model answers.'),
  sample('guardrail', guardrail, 'A guardrail denial', 'A request to charge a card is blocked.'),
  sample('mcp-session', mcp, 'An MCP auth error', 'A docs server refuses an expired token.'),
  sample('subagent-timeout', subagent, 'A subagent timeout', 'A research task runs out of time.'),
  sample('checkpoint-rollback', rollback, 'A checkpoint rollback', 'A rewritten report is undone.'),
  sample('memory-error', memory, 'A memory error', 'An allergy is noted, but never saved.'),
];
