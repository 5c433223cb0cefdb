import { iso, uuid, type Writer } from '../activity.ts';

export const claudeCode: Writer = {
  steps: { run: false, task: true, turn: true },
  *records(run) {
    let previous: string | null = null;
    const line = (id: string, ms: number, role: 'user' | 'assistant', message: object) => {
      const parentUuid = previous;
      previous = uuid(id);
      return {
        parentUuid,
        isSidechain: false,
        cwd: '/srv/shop',
        sessionId: uuid(run.id),
        version: '2.1.0',
        type: role,
        message: { role, ...message },
        uuid: previous,
        timestamp: iso(ms),
      };
    };

    for (const task of run.tasks) {
      yield line(task.id, task.startMs, 'user', { content: task.prompt });
      for (const turn of task.turns) {
        const reply = (block: object) => ({
          id: `msg_${turn.id}`,
          model: 'claude-sonnet-4-5',
          content: [block],
          usage: { input_tokens: 3, cache_read_input_tokens: turn.inputTokens - 3, output_tokens: turn.outputTokens },
        });
        yield line(turn.id, turn.endMs, 'assistant', reply({ type: 'text', text: turn.answer }));
        for (const { id, name, input } of turn.calls) {
          yield line(id, turn.endMs, 'assistant', reply({ type: 'tool_use', id: `toolu_${id}`, name, input }));
        }
        for (const { id, endMs, output, error } of turn.calls) {
          const result = { type: 'tool_result', tool_use_id: `toolu_${id}`, content: error ?? output };
          const resultId = id.slice(8) + id.slice(0, 8);
          yield line(resultId, endMs, 'user', { content: [error ? { ...result, is_error: true } : result] });
        }
      }
    }
  },
};
