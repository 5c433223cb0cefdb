import validation from '../../fixtures/samples/answer-check.jsonl?raw';
import mcp from '../../fixtures/samples/mcp-session.jsonl?raw';
import refund from '../../fixtures/samples/support-bot.jsonl?raw';
import langGraph from '../../fixtures/samples/trip-planner.jsonl?raw';

export const SAMPLES: readonly { title: string; description: string; fileName: string; text: string }[] = [
  {
    title: 'A refund that fails',
    description: 'An expired key, three retries and no turns left. Compare it with the fixed run.',
    fileName: 'support-bot.jsonl',
    text: refund,
  },
  {
    title: 'A graph that recovers',
    description: 'A LangGraph trip planner hits a timeout, tries again and finishes.',
    fileName: 'trip-planner.jsonl',
    text: langGraph,
  },
  {
    title: 'An MCP session',
    description: 'Calls to a docs server: some quick, one empty, one that times out.',
    fileName: 'mcp-session.jsonl',
    text: mcp,
  },
  {
    title: 'An answer that fails its check',
    description: 'The search finds nothing, the model answers anyway and a validator objects.',
    fileName: 'answer-check.jsonl',
    text: validation,
  },
];
