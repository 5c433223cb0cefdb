export type Role = 'system' | 'user' | 'assistant' | 'tool';

export const ROLE_WORDS: Record<Role, string> = {
  system: 'System',
  user: 'User',
  assistant: 'Assistant',
  tool: 'Tool',
};

/** A payload that is `undefined` was not recorded. JSON inside a payload's string is already unfolded. */
export type Part =
  | { type: 'text'; text: string }
  | { type: 'reasoning'; text: string }
  | { type: 'tool-call'; id?: string; name?: string; input: unknown }
  | { type: 'tool-result'; id?: string; name?: string; output: unknown; failed: boolean }
  /** A `data:` URL when the image is embedded. Any other address must never be loaded. */
  | { type: 'image'; url: string }
  /** The exporter kept the block and left out its content, or the provider encrypted it. */
  | { type: 'omitted'; what: 'text' | 'reasoning' | 'image' }
  /** A block of no known shape, as it stands in the file. */
  | { type: 'other'; value: unknown };

export interface Message {
  role: Role;
  /** The speaker's own name, such as an agent's. */
  name?: string;
  parts: Part[];
}

/** What a message says in words: its text parts, without reasoning or tool traffic. */
export function spokenText(message: Message): string {
  return message.parts.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n\n');
}
