/** A Generic JSON trace of tool calls, one a line and one after another. Each gives only the fields that matter. */
export function genericTrace(calls: object[]): string {
  const lines = calls.map((call, index) =>
    JSON.stringify({
      id: `call_${index}`,
      name: 'lookup',
      input: {},
      status: 'success',
      start_time_ms: 1000 * index,
      end_time_ms: 1000 * index + 500,
      ...call,
    }),
  );
  return `[\n${lines.join(',\n')}\n]\n`;
}

/** A shapeless fake password, new on every run. */
export function fakePassword(): string {
  return `Tq${Math.random().toString(36).slice(2, 12)}7x`;
}
