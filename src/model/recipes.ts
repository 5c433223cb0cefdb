/** How to get a trace file out of a framework. The empty page and docs/formats.md both show this list. */
export type Recipe = {
  framework: string;
  language: 'JavaScript' | 'Python' | 'Shell';
  intro: string;
  code: string;
  /** `run`: fixtures/record runs this very text against the real SDK. `source`: read against upstream, never run. */
  checked: 'run' | 'source';
};

const OTLP_FILE_IMPORTS = `import { appendFileSync } from 'node:fs';
import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer';
import { NodeTracerProvider, SimpleSpanProcessor } from '@opentelemetry/sdk-trace-node';`;

const OTLP_FILE_PROVIDER = `const toFile = {
  export(spans, done) {
    appendFileSync('trace.jsonl', JsonTraceSerializer.serializeRequest(spans));
    appendFileSync('trace.jsonl', '\\n');
    done({ code: 0 });
  },
  async shutdown() {},
};
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(toFile)] }).register();`;

const PYTHON_FILE_IMPORTS = `from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor`;

const PYTHON_FILE_PROVIDER = `to_file = ConsoleSpanExporter(out=open("trace.json", "a", encoding="utf-8"))
provider = TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(to_file))
trace.set_tracer_provider(provider)`;

export const RECIPES: readonly Recipe[] = [
  {
    framework: 'OpenAI Agents SDK',
    language: 'JavaScript',
    intro: 'Writes each span to trace.jsonl as it ends, in place of the upload to OpenAI.',
    checked: 'run',
    code: `import { appendFileSync } from 'node:fs';
import { run, setTraceProcessors } from '@openai/agents';

const save = (record) => appendFileSync('trace.jsonl', JSON.stringify(record) + '\\n');
setTraceProcessors([{
  async onTraceStart(trace) { save(trace.toJSON()); },
  async onSpanEnd(span) {
    const record = span.toJSON();
    // The SDK's own export leaves out the prompt and the answer.
    const { _input: input, _response: response } = span.spanData;
    if (span.spanData.type === 'response') Object.assign(record.span_data, { input, response });
    save(record);
  },
  async onTraceEnd() {}, async onSpanStart() {}, async forceFlush() {}, async shutdown() {},
}]);

await run(agent, prompt);`,
  },
  {
    framework: 'OpenAI Agents SDK',
    language: 'Python',
    intro: 'Writes each span to trace.jsonl as it ends, in place of the upload to OpenAI.',
    checked: 'source',
    code: `import json
from agents import Runner, TracingProcessor, set_trace_processors

def save(record):
    plain = lambda value: value.model_dump() if hasattr(value, "model_dump") else str(value)
    with open("trace.jsonl", "a", encoding="utf-8") as file:
        file.write(json.dumps(record, default=plain) + "\\n")

class ToFile(TracingProcessor):
    def on_trace_start(self, trace): save(trace.export())
    def on_span_end(self, span):
        record, data = span.export(), span.span_data
        if data.type == "response":  # export() leaves out the prompt and the answer
            record["span_data"].update(input=data.input, response=data.response)
        save(record)
    def on_trace_end(self, trace): pass
    def on_span_start(self, span): pass
    def force_flush(self): pass
    def shutdown(self): pass

set_trace_processors([ToFile()])
Runner.run_sync(agent, prompt)`,
  },
  {
    framework: 'LangChain and LangGraph',
    language: 'JavaScript',
    intro: 'Collects the runs of any chain or graph into trace.json. Needs no account.',
    checked: 'run',
    code: `import { writeFileSync } from 'node:fs';
import { awaitAllCallbacks } from '@langchain/core/callbacks/promises';
import { RunCollectorCallbackHandler } from '@langchain/core/tracers/run_collector';

const collector = new RunCollectorCallbackHandler();
try {
  await graph.invoke(input, { callbacks: [collector] });
} finally {
  await awaitAllCallbacks();
  writeFileSync('trace.json', JSON.stringify(collector.tracedRuns));
}`,
  },
  {
    framework: 'LangChain and LangGraph',
    language: 'Python',
    intro: 'Collects the runs of any chain or graph into trace.json. Needs no account.',
    checked: 'source',
    code: `import json
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler

FIELDS = "id trace_id parent_run_id name run_type start_time end_time inputs outputs error extra tags"

def tree(run):
    fields = {name: getattr(run, name, None) for name in FIELDS.split()}
    return {**fields, "child_runs": [tree(child) for child in run.child_runs]}

def plain(value):
    return value.model_dump() if hasattr(value, "model_dump") else str(value)

collector = RunCollectorCallbackHandler()
try:
    graph.invoke(inputs, {"callbacks": [collector]})
finally:
    with open("trace.json", "w", encoding="utf-8") as file:
        json.dump([tree(run) for run in collector.traced_runs], file, default=plain)`,
  },
  {
    framework: 'LangSmith',
    language: 'Shell',
    intro: 'Writes a file for each trace; drop the folder. Without --full it has no prompts, errors or tokens.',
    checked: 'source',
    code: 'langsmith trace export ./traces --project "$PROJECT" --full',
  },
  {
    framework: 'PydanticAI and Logfire',
    language: 'Python',
    intro:
      'Writes each span to trace.json as it ends. With Logfire, pass the same processor to logfire.configure in additional_span_processors.',
    checked: 'source',
    code: `${PYTHON_FILE_IMPORTS}
from pydantic_ai import Agent

${PYTHON_FILE_PROVIDER}
Agent.instrument_all()

agent.run_sync(prompt)`,
  },
  {
    framework: 'AI SDK',
    language: 'JavaScript',
    intro: 'For version 7. Writes each span to trace.jsonl as it ends.',
    checked: 'run',
    code: `${OTLP_FILE_IMPORTS}
import { OpenTelemetry } from '@ai-sdk/otel';
import { generateText, registerTelemetry, stepCountIs } from 'ai';

${OTLP_FILE_PROVIDER}
registerTelemetry(new OpenTelemetry());

await generateText({ model, tools, prompt, stopWhen: stepCountIs(10) });`,
  },
  {
    framework: 'OpenTelemetry',
    language: 'JavaScript',
    intro: 'Run this before your agent starts. Whatever instruments it then writes its spans to trace.jsonl.',
    checked: 'run',
    code: `${OTLP_FILE_IMPORTS}

${OTLP_FILE_PROVIDER}

await main();`,
  },
  {
    framework: 'OpenTelemetry',
    language: 'Python',
    intro:
      "Run this before you instrument your agent, and switch on the instrumentation's capture of message content. Downloads from Jaeger, Tempo and Phoenix open as they are.",
    checked: 'source',
    code: `${PYTHON_FILE_IMPORTS}

${PYTHON_FILE_PROVIDER}`,
  },
  {
    framework: 'Langfuse',
    language: 'Shell',
    intro: "Use the download button on a trace's page, or the API, which keeps the prompts of large traces too.",
    checked: 'source',
    code: `curl --fail -u "$LANGFUSE_PUBLIC_KEY:$LANGFUSE_SECRET_KEY" \\
  "$LANGFUSE_BASE_URL/api/public/traces/$TRACE_ID" -o trace.json`,
  },
  {
    framework: 'OpenAI run steps',
    language: 'JavaScript',
    intro: 'For services compatible with the Assistants API. Saves a run with its steps and messages.',
    checked: 'run',
    code: `import { writeFileSync } from 'node:fs';

const { runs, messages } = client.beta.threads;
const records = [await runs.retrieve(runId, { thread_id: threadId })];
for await (const step of runs.steps.list(runId, { thread_id: threadId })) records.push(step);
for await (const message of messages.list(threadId)) records.push(message);
writeFileSync('trace.json', JSON.stringify(records));`,
  },
  {
    framework: 'Claude Code',
    language: 'Shell',
    intro:
      'Every session is already on disk, from the Agent SDK too. This lists the newest; a folder of the same name holds its sub-agents.',
    checked: 'source',
    code: `ls -t "\${CLAUDE_CONFIG_DIR:-$HOME/.claude}"/projects/*/*.jsonl | head -5`,
  },
  {
    framework: 'Codex',
    language: 'Shell',
    intro: 'Every session is already on disk. This lists the newest; unpack a .zst file with zstd -d first.',
    checked: 'source',
    code: `ls -t "\${CODEX_HOME:-$HOME/.codex}"/sessions/*/*/*/rollout-* | head -5`,
  },
  {
    framework: 'AgentView',
    language: 'Python',
    intro: 'Each run of a decorated agent is added to trace.jsonl. The format has no prompts or answers.',
    checked: 'source',
    code: `from agentview import current_run, observe_agent, observe_tool

@observe_tool(name="search")
def search(query): ...

@observe_agent(name="assistant", trace_path="trace.jsonl")
def assistant(query):
    current_run().set_metadata({"query": query})
    return search(query)`,
  },
  {
    framework: 'DeerFlow',
    language: 'Shell',
    intro: 'Set run_events.backend to jsonl in config.yaml and restart. Each run then has a file; this lists them.',
    checked: 'source',
    code: `find . -path '*/.deer-flow/*/runs/*.jsonl'`,
  },
];
