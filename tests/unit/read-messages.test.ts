import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Part } from '../../src/model/conversation.ts';
import { asText } from '../../src/model/json.ts';
import { readMessages } from '../../workers/analyze/conversation/read-messages.ts';

function partInShort(part: Part): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'reasoning') return `(${part.text})`;
  if (part.type === 'tool-call') return `${part.name}#${part.id} ${asText(part.input)}`;
  if (part.type === 'tool-result') return `#${part.id} ${part.failed ? 'failed ' : ''}${asText(part.output)}`;
  return part.type === 'image' ? `<${part.url}>` : `<${part.type}>`;
}

const inShort = (value: unknown) =>
  readMessages(value)?.map(({ role, parts }) => `${role}: ${parts.map(partInShort).join(' | ')}`);

const args = { city: 'Oslo' };
const json = JSON.stringify;
const openAiCall = { id: 'c1', type: 'function', function: { name: 'weather', arguments: json(args) } };
const constructed = (name: string, kwargs: object) => ({
  lc: 1,
  type: 'constructor',
  id: ['langchain_core', name],
  kwargs,
});

const SPELLINGS = {
  'OpenAI chat': {
    messages: [
      { role: 'developer', content: 'Be brief' },
      { role: 'user', content: [{ type: 'text', text: 'Rain?' }] },
      { role: 'assistant', content: null, reasoning_content: 'Look it up', tool_calls: [openAiCall] },
      { role: 'tool', tool_call_id: 'c1', content: '{"mm":4}' },
    ],
  },
  'OpenAI Responses': {
    instructions: 'Be brief',
    input: [
      { type: 'message', role: 'user', content: [{ type: 'input_text', text: 'Rain?' }] },
      { type: 'reasoning', summary: [{ type: 'summary_text', text: 'Look it up' }] },
      { type: 'function_call', id: 'fc', call_id: 'c1', name: 'weather', arguments: json(args) },
      { type: 'function_call_result', callId: 'c1', output: { type: 'text', text: '{"mm":4}' } },
    ],
  },
  Anthropic: {
    system: [{ type: 'text', text: 'Be brief' }],
    messages: [
      { role: 'user', content: 'Rain?' },
      {
        role: 'assistant',
        content: [
          { type: 'thinking', thinking: 'Look it up' },
          { type: 'tool_use', id: 'c1', name: 'weather', input: args },
        ],
      },
      {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: 'c1', content: [{ type: 'text', text: '{"mm":4}' }] }],
      },
    ],
  },
  LangChain: {
    messages: [
      [
        constructed('SystemMessage', { content: 'Be brief' }),
        ['human', 'Rain?'],
        {
          type: 'ai',
          content: '',
          tool_calls: [{ id: 'c1', name: 'weather', args }],
          additional_kwargs: { reasoning_content: 'Look it up', tool_calls: [openAiCall] },
        },
        { type: 'tool', data: { content: '{"mm":4}', tool_call_id: 'c1' } },
      ],
    ],
  },
  'GenAI parts, in a string': json([
    { role: 'system', parts: [{ type: 'text', content: 'Be brief' }] },
    { role: 'user', parts: [{ type: 'text', content: 'Rain?' }] },
    {
      role: 'assistant',
      parts: [
        { type: 'thinking', content: 'Look it up' },
        { type: 'tool_call', id: 'c1', name: 'weather', arguments: args },
      ],
    },
    { role: 'user', parts: [{ type: 'tool_call_response', id: 'c1', result: { mm: 4 } }] },
  ]),
  'AI SDK': [
    { role: 'system', content: 'Be brief' },
    { role: 'user', content: json([{ type: 'text', text: 'Rain?' }]) },
    {
      role: 'assistant',
      content: [
        { type: 'reasoning', text: 'Look it up' },
        { type: 'tool-call', toolCallId: 'c1', toolName: 'weather', input: args },
      ],
    },
    { role: 'tool', content: [{ type: 'tool-result', toolCallId: 'c1', output: { type: 'json', value: { mm: 4 } } }] },
  ],
  Gemini: {
    config: { system_instruction: 'Be brief' },
    contents: [
      { role: 'user', parts: [{ text: 'Rain?' }] },
      {
        role: 'model',
        parts: [{ text: 'Look it up', thought: true }, { functionCall: { id: 'c1', name: 'weather', args } }],
      },
      { role: 'user', parts: [{ function_response: { id: 'c1', response: { mm: 4 } } }] },
    ],
  },
};

describe('readMessages', () => {
  it.each(Object.entries(SPELLINGS))('reads %s', (_, value) => {
    expect(inShort(value)).toEqual([
      'system: Be brief',
      'user: Rain?',
      'assistant: (Look it up) | weather#c1 {"city":"Oslo"}',
      'tool: #c1 {"mm":4}',
    ]);
  });

  it.each([
    [[{ choices: [{ message: { role: 'assistant', content: 'Yes' } }] }]],
    [{ choices: [{ text: 'Yes', finish_reason: 'stop' }] }],
    [{ generations: [[{ text: 'Yes', message: constructed('AIMessageChunk', { content: 'Yes' }) }]] }],
    [{ candidates: [{ content: { role: 'model', parts: [{ text: 'Yes' }] } }] }],
    [
      {
        instructions: 'Be brief',
        output: [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: 'Yes' }] }],
      },
    ],
  ])('finds the reply in %j', (value) => {
    expect(inShort(value)).toEqual(['assistant: Yes']);
  });

  it.each([
    ['Hello'],
    [[]],
    [{ role: 'user', email: 'x' }],
    [{ type: 'phone_call' }],
    [{ input: 'x' }],
    [['user', 'admin']],
    [null],
  ])('finds none in %j', (value) => {
    expect(readMessages(value)).toBeNull();
  });

  it('keeps an odd block to itself, and tells left-out content from empty', () => {
    const content = [7, { type: 'hologram' }, { type: 'text' }, { type: 'text', text: 'Still here' }];
    expect(inShort([{ role: 'user', content }])).toEqual(['user: <other> | <other> | <omitted> | Still here']);
    expect(readMessages([{ role: 'tool', parts: [{ type: 'tool_call_response', id: 'c1' }] }])?.[0].parts).toEqual([
      { type: 'tool-result', id: 'c1', output: undefined, failed: false },
    ]);
  });

  it('reads images', () => {
    const content = [
      { type: 'image', source: { type: 'base64', media_type: 'image/gif', data: 'R0lG' } },
      { type: 'image_url', image_url: { url: 'https://example.com/a.png' } },
      { inlineData: { mimeType: 'image/png', data: 'iVBO' } },
    ];
    expect(inShort({ role: 'user', content })).toEqual([
      'user: <data:image/gif;base64,R0lG> | <https://example.com/a.png> | <data:image/png;base64,iVBO>',
    ]);
  });

  it('never throws', () => {
    const key = fc.constantFrom(
      'role',
      'type',
      'content',
      'parts',
      'tool_calls',
      'kwargs',
      'lc',
      'id',
      'messages',
      'source',
      'output',
      'text',
    );
    const word = fc.constantFrom(
      'user',
      'tool',
      'ai',
      'image',
      'tool_use',
      'tool_result',
      'reasoning',
      'constructor',
      '[',
      null,
      1,
    );
    fc.assert(
      fc.property(fc.anything({ key, values: [word], maxDepth: 5 }), (value) => void readMessages(value)),
      { seed: 1, numRuns: 2000 },
    );
  });
});

it('reads a bare list of requests as one reply, but not records that only have a name and an id', () => {
  const calls = ['c1', 'c2'].map((id) => ({ id, name: 'weather', args }));
  expect(inShort(json(calls))).toEqual([`assistant: weather#c1 ${json(args)} | weather#c2 ${json(args)}`]);
  expect(readMessages([{ id: 'p1', name: 'lamp' }])).toBeNull();
});
