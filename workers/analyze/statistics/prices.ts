import table from './prices.json' with { type: 'json' };

/** US dollars a million tokens: input, output, cache reads, cache writes. The last two default to the first. */
type Rates = number[];

interface Tariff {
  /** The day from which it holds. */
  from?: string;
  /** The time of day in which it holds, in milliseconds after midnight UTC. */
  hours?: number[];
  rates: Rates;
  /** Replaces `rates` for the whole of a call whose input is longer. */
  long?: { above: number; rates: Rates };
}

/** Keyed by a pattern for the start of the model's name. Most models have one plain tariff. */
const MODELS = Object.entries<Rates | Tariff[]>(table.models);

export interface Tokens {
  /** Includes `cached` and `cacheWrite`. */
  input: number;
  output: number;
  cached: number;
  cacheWrite: number;
  /** A part of `cacheWrite`. */
  cacheWriteHour?: number;
}

/** `calls` is more than 1 for a total of several calls. */
export type Pricer = (tokens: Tokens, atMs: number, calls: number) => number;

export const PRICES_DATE: string = table.date;
const PRICES_MS = Date.parse(PRICES_DATE);
/** Only Anthropic records writes to a one-hour cache, and it charges twice the input rate for them. */
const HOUR_WRITE_FACTOR = 2;
const DAY_MS = 86_400_000;
/** Earlier times are offsets or a test clock. */
const FIRST_PRICED_MS = Date.UTC(2020, 0, 1);

function tariffsOf(name: string): Tariff[] | undefined {
  const prices = MODELS.find(([pattern]) => new RegExp(`^(?:${pattern})`).test(name))?.[1];
  return prices && (typeof prices[0] === 'number' ? [{ rates: prices as Rates }] : (prices as Tariff[]));
}

/** Null for a model that is not in the table. A router's or a cloud's spelling gets the maker's own price. */
export function pricerOf(model: string): Pricer | null {
  const name = model
    .trim()
    .toLowerCase()
    .replace(/^.*\/|^(?:openai|anthropic|google[\w-]*|deepseek|mistral|azure|bedrock|xai|grok):/, '')
    .replace(/^(?:[a-z]+\.)?anthropic\.|-v\d+:\d+$/g, '');
  const tariffs = tariffsOf(name) ?? tariffsOf(name.replace(/[-@]\d{4}-?\d\d-?\d\d$/, ''));
  if (!tariffs) return null;
  const starts = tariffs.map(({ from }) => (from ? Date.parse(from) : 0));
  return ({ input, output, cached, cacheWrite, cacheWriteHour = 0 }, atMs, calls) => {
    const at = atMs >= FIRST_PRICED_MS ? atMs : PRICES_MS;
    const holds = ({ hours }: Tariff, index: number) =>
      at >= starts[index] && (!hours || (at % DAY_MS >= hours[0] && at % DAY_MS < hours[1]));
    const { rates, long } = tariffs.findLast(holds) ?? tariffs[0];
    const [inputRate, outputRate, readRate = inputRate, writeRate = inputRate] =
      long && input / calls > long.above ? long.rates : rates;
    const fresh = Math.max(0, input - cached - cacheWrite);
    const written = (cacheWrite - cacheWriteHour) * writeRate + cacheWriteHour * HOUR_WRITE_FACTOR * inputRate;
    return (fresh * inputRate + output * outputRate + cached * readRate + written) / 1e6;
  };
}
