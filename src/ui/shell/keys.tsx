// The two views of the command list: every key, and the palette.
import { useLayoutEffect, useState } from 'preact/hooks';
import { characterKeys, toggleCharacterKeys } from '../../state/character-keys.ts';
import { COMMANDS, type Command } from '../../state/commands.ts';
import { showDialog } from '../../state/dialogs.ts';
import { isAvailable, runCommand } from '../../state/run-command.ts';

const KEY_SIGNS: Record<string, string> = {
  ArrowUp: '↑',
  ArrowDown: '↓',
  ArrowLeft: '←',
  ArrowRight: '→',
  'Mod+k': 'Ctrl/⌘ K',
};

/** The player and the comparison hear these themselves, while focus is inside them. */
const VIEW_KEYS = [
  { group: 'In the replay', title: 'Play or pause', keys: ['Space'] },
  { group: 'In the replay', title: 'Previous or next step', keys: ['ArrowLeft', 'ArrowRight'] },
  { group: 'In the replay', title: 'Start or end', keys: ['Home', 'End'] },
  { group: 'In the replay', title: 'Slower or faster', keys: ['-', '+'] },
  { group: 'In the comparison', title: 'Previous or next difference', keys: ['ArrowLeft', 'ArrowRight'] },
];

function Keys({ keys = [] }: Pick<Command, 'keys'>) {
  return (
    <span class="keys">
      {keys.map((key) => (
        <kbd key={key}>{KEY_SIGNS[key] ?? key.replace(/^[A-Z]$/, 'Shift $&')}</kbd>
      ))}
    </span>
  );
}

export function KeyList() {
  const bound = [...COMMANDS.filter(({ keys }) => keys), ...VIEW_KEYS];
  return (
    <>
      <label class="key-choice">
        <input type="checkbox" checked={characterKeys.value} onChange={toggleCharacterKeys} />
        Use shortcuts of a single character
      </label>
      <div class="key-groups">
        {[...new Set(bound.map(({ group }) => group))].map((group) => (
          <section key={group}>
            <h3>{group === 'Tree' ? 'In the rows' : group}</h3>
            {bound
              .filter((command) => command.group === group)
              .map((command) => (
                <p key={command.title}>
                  {command.title} <Keys {...command} />
                </p>
              ))}
          </section>
        ))}
      </div>
      <p class="muted">
        With a pointer: Ctrl and the wheel, or a pinch, zooms. Dragging the bars pans. A double click zooms to a step.
      </p>
    </>
  );
}

export function Palette() {
  const [typed, setTyped] = useState('');
  const [at, setAt] = useState(0);
  const words = typed.toLowerCase().split(' ');
  const found = COMMANDS.filter((command) => {
    const text = ` ${command.group} ${command.title}`.toLowerCase();
    return (
      command.group !== 'Tree' &&
      command.id !== 'palette' &&
      isAvailable(command) &&
      words.every((word) => text.includes(` ${word}`))
    );
  });
  useLayoutEffect(() => document.getElementById(`command-${at}`)?.scrollIntoView({ block: 'nearest' }), [at]);

  const run = ({ id }: Command) => {
    showDialog(null);
    // Closing returns focus, which must not undo a command that moves it.
    setTimeout(() => runCommand(id));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === 'Enter' && found[at]) run(found[at]);
    else if (event.key === 'ArrowDown') setAt((at + 1) % found.length || 0);
    else if (event.key === 'ArrowUp') setAt((at + found.length - 1) % found.length || 0);
    else return;
    event.preventDefault();
  };
  return (
    <>
      <input
        class="field"
        role="combobox"
        autofocus
        aria-label="Command"
        aria-expanded="true"
        aria-controls="commands"
        aria-activedescendant={found[at] && `command-${at}`}
        placeholder="Type a command"
        onKeyDown={onKeyDown}
        onInput={({ currentTarget }) => {
          setTyped(currentTarget.value);
          setAt(0);
        }}
      />
      <div id="commands" role="listbox" aria-label="Commands" tabIndex={-1}>
        {found.map((command, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: focus and keys stay in the input
          <div
            key={command.id}
            id={`command-${index}`}
            role="option"
            aria-selected={index === at}
            onClick={() => run(command)}
          >
            {command.group === 'Export' ? `Export: ${command.title}` : command.title} <Keys {...command} />
          </div>
        ))}
      </div>
      {found.length === 0 && <p class="muted">No such command.</p>}
    </>
  );
}
