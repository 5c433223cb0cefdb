export type Random = {
  /** A whole number from `low` to `high`, both included. */
  between(low: number, high: number): number;
  pick<Item>(items: readonly Item[]): Item;
  /** 16 hex digits that never repeat. */
  id(): string;
};

export function seededRandom(seed: number): Random {
  let state = seed;
  let serial = 0;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state;
  };
  const between = (low: number, high: number) => low + Math.floor((next() / 2 ** 32) * (high - low + 1));
  const hex = (value: number) => (value >>> 0).toString(16).padStart(8, '0');
  return {
    between,
    pick: <Item>(items: readonly Item[]) => items[between(0, items.length - 1)] as Item,
    // Multiplying by an odd number permutes 32-bit values, so the second half is unique.
    id: () => hex(next()) + hex(Math.imul(++serial, 0x9e3779b1)),
  };
}

export type Vocabulary = 'english' | 'non-latin' | 'secrets';

const ENGLISH =
  `the the a of to and in is for with that on was not customer order invoice refund shipment warehouse account policy
  returned found pending delivered checked updated because before after within days weeks total amount address carrier
  request response result search document section summary report table column index query retry limit page token key
  should would could please thanks next first last latest matching missing expected available eligible according`.split(
    /\s+/,
  );
const NON_LATIN =
  `注文 配送 確認しました 返金 お客様 订单 已经 仓库 查询 结果 заказ доставка возврат проверен клиент الطلب الشحن تم
  주문 배송 확인 आदेश भुगतान παραγγελία 📦 ✅`.split(/\s+/);

function secret(random: Random): string {
  const value = random.id();
  return random.pick([
    `password=${value}`,
    `Authorization: Bearer ${value}${random.id()}\n`,
    `user${value.slice(10)}@example.com`,
    `postgres://app:${value}@db.example.com/orders`,
    `${['gh', 'p_'].join('')}${value}${random.id()}Zq7X`,
  ]);
}

/** Prose of about `length` characters, with the figures, quotes and line ends that real payloads have. */
export function prose(random: Random, vocabulary: Vocabulary, length: number): string {
  const words = vocabulary === 'non-latin' ? NON_LATIN : ENGLISH;
  // Ordinary traces hold a secret now and then, so the redacted copy has work to do.
  const wordsPerSecret = vocabulary === 'secrets' ? 12 : 20_000;
  let text = '';
  while (text.length < length) {
    const roll = random.between(0, 59);
    if (random.between(1, wordsPerSecret) === 1) text += `${secret(random)} `;
    else if (roll === 0) text += `"${random.pick(words)}" `;
    else if (roll === 1) text += `${random.pick(words)}.\n`;
    else if (roll < 4) text += `${random.between(2, 9999)} `;
    else text += random.pick(words) + (roll < 9 ? '. ' : ' ');
  }
  return text.trimEnd();
}
