import type { FormatId } from '../../src/model/run.ts';
import { agentviewImporter } from './agentview.ts';
import { claudeCodeImporter } from './claude-code/importer.ts';
import { codexImporter } from './codex/importer.ts';
import { deerflowImporter } from './deerflow/importer.ts';
import { genericImporter } from './generic.ts';
import type { Importer } from './importer.ts';
import { langchainImporter } from './langchain/importer.ts';
import { langfuseImporter } from './langfuse.ts';
import { openaiAgentsImporter } from './openai-agents.ts';
import { openaiRunStepsImporter } from './openai-run-steps/importer.ts';
import { otelImporter } from './otel/importer.ts';
import { timelineImporter } from './timeline.ts';

/** Detection takes the first that recognises a record, so the most specific come first. */
export const IMPORTERS: readonly Importer[] = [
  timelineImporter,
  openaiAgentsImporter,
  openaiRunStepsImporter,
  agentviewImporter,
  claudeCodeImporter,
  codexImporter,
  deerflowImporter,
  langchainImporter,
  langfuseImporter,
  otelImporter,
  genericImporter,
];

export const FORMAT_NAMES: Record<FormatId, string> = Object.assign(
  {},
  ...IMPORTERS.map(({ format, name, dialects }) => ({ [format]: name, ...dialects })),
);
