// Attributes come as OTLP's list of wrapped values, Jaeger's list of tags, an object, or that object as JSON text.

import { LIMITS } from '../../../src/model/limits.ts';
import { unfold } from '../../read/parse.ts';
import { type Fields, fields, isFields, items, number, text } from '../fields.ts';
import { FACTS, type Facts, namesOf, roleOfOperation } from './dialects.ts';

const MEANINGS = new Map(
  FACTS.flatMap((fact, slot) => namesOf(fact).map((name, rank) => [name, { fact, slot, rank }] as const)),
);

/** Every leading part of a known name. Some stores nest `llm.model_name` as `{llm: {model_name}}`. */
const NAMESPACES = new Set(
  [...MEANINGS.keys()].flatMap((name) => [...name.matchAll(/\./g)].map((dot) => name.slice(0, dot.index))),
);

function integer(value: unknown): unknown {
  if (typeof value !== 'string' || !/^-?\d+$/.test(value)) return value;
  return value.length < 16 ? Number(value) : BigInt(value);
}

/** The plain value inside an OTLP `AnyValue`. A Jaeger tag's value is plain already. */
function unwrap(value: unknown, depth = 0): unknown {
  if (!isFields(value) || depth > LIMITS.nesting) return value;
  const plain =
    value.stringValue ??
    value.string_value ??
    integer(value.intValue ?? value.int_value) ??
    value.doubleValue ??
    value.double_value ??
    value.boolValue ??
    value.bool_value ??
    value.bytesValue ??
    value.bytes_value;
  if (plain != null) return plain;
  const list = value.arrayValue ?? value.array_value;
  if (list) return items(fields(list).values).map((item) => unwrap(item, depth + 1));
  const pairs = value.kvlistValue ?? value.kvlist_value;
  if (!pairs) return null;
  const members = items(fields(pairs).values).filter(isFields);
  return Object.fromEntries(members.map((pair) => [text(pair.key) ?? '', unwrap(pair.value, depth + 1)]));
}

type Visit = (name: string, value: unknown, wrapped: boolean) => void;

function visitObject(attributes: Fields, prefix: string, visit: Visit): void {
  for (const key in attributes) {
    const name = prefix + key;
    const value = attributes[key];
    if (isFields(value) && NAMESPACES.has(name) && (!MEANINGS.has(name) || 'value' in value))
      visitObject(value, `${name}.`, visit);
    else visit(name, value, false);
  }
}

function visitAttributes(attributes: unknown, visit: Visit): void {
  const all = typeof attributes === 'string' ? unfold(attributes) : attributes;
  if (isFields(all)) visitObject(all, '', visit);
  for (const pair of items(all)) if (isFields(pair) && typeof pair.key === 'string') visit(pair.key, pair.value, true);
}

const rankOfWinner = new Uint8Array(FACTS.length);

/** The facts that the attributes give, in one pass that unwraps nothing else. */
export function factsOf(attributes: unknown): Facts {
  const facts: Facts = {};
  rankOfWinner.fill(255);
  visitAttributes(attributes, (name, raw, wrapped) => {
    const meaning = MEANINGS.get(name);
    if (!meaning || meaning.rank > rankOfWinner[meaning.slot]) return;
    const value = wrapped ? unwrap(raw) : raw;
    // A tool may well return null or nothing; any other fact is then just absent.
    if ((value === null || value === '') && meaning.fact !== 'output') return;
    if (meaning.fact === 'operation' && !roleOfOperation(value)) return;
    rankOfWinner[meaning.slot] = meaning.rank;
    facts[meaning.fact] = value;
  });
  return facts;
}

export type Attributes = Map<string, unknown>;

/** Phoenix stores these indexed attributes as nested lists. */
const NESTED = /^(?:llm\.(?:in|out)put_messages|(?:retrieval|reranker)(?:\.(?:output_)?documents)?)$/;

export function allAttributes(attributes: unknown): Attributes {
  const all: Attributes = new Map();
  const flatten = (name: string, value: unknown) => {
    if (typeof value !== 'object' || value === null || name.endsWith('.metadata')) all.set(name, value);
    else for (const [key, member] of Object.entries(value)) flatten(`${name}.${key}`, member);
  };
  visitAttributes(attributes, (name, value, wrapped) => {
    if (!wrapped && NESTED.test(name)) flatten(name, value);
    else all.set(name, wrapped ? unwrap(value) : value);
  });
  return all;
}

/** Removes and returns the first of these attributes that is there. */
export function take(attributes: Attributes, ...names: string[]): unknown {
  const name = names.find((candidate) => attributes.has(candidate));
  if (name === undefined) return undefined;
  const value = attributes.get(name);
  attributes.delete(name);
  return value;
}

/** Removes the attributes `prefix.N.rest` and returns those of each N, in numeric order. */
export function takeIndexed(attributes: Attributes, prefix: string): Attributes[] {
  const groups = new Map<number, Attributes>();
  for (const [name, value] of attributes) {
    if (!name.startsWith(`${prefix}.`)) continue;
    const [, digits, rest] = /^(\d+)\.(.+)/.exec(name.slice(prefix.length + 1)) ?? [];
    const index = number(digits);
    if (index === undefined) continue;
    groups.set(index, (groups.get(index) ?? new Map()).set(rest, value));
    attributes.delete(name);
  }
  return [...groups].sort(([a], [b]) => a - b).map(([, group]) => group);
}
