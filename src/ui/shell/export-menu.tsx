import { useLayoutEffect } from 'preact/hooks';
import { COMMANDS } from '../../state/commands.ts';
import { runCommand } from '../../state/run-command.ts';
import { ChevronDown } from '../common/icons.tsx';
import { usePopup } from '../common/use-popup.ts';

export function ExportMenu({ disabled }: { disabled: boolean }) {
  const { box, open, setOpen, close } = usePopup();
  const items = () => Array.from(box.current?.querySelectorAll<HTMLElement>('[role=menuitem]') ?? []);
  useLayoutEffect(() => items()[0]?.focus(), [open]);

  const onMenuKey = (event: KeyboardEvent) => {
    const all = items();
    const at = all.indexOf(event.target as HTMLElement);
    const moves: Record<string, number> = { ArrowDown: (at + 1) % all.length, ArrowUp: at - 1, Home: 0, End: -1 };
    if (!(event.key in moves)) return;
    event.preventDefault();
    all.at(moves[event.key])?.focus();
  };
  return (
    <div class="popup-box" ref={box}>
      <button
        type="button"
        class="button"
        aria-haspopup="menu"
        aria-expanded={open}
        disabled={disabled}
        onClick={() => setOpen(!open)}
        onKeyDown={({ key }) => key === 'ArrowDown' && setOpen(true)}
      >
        Export <ChevronDown aria-hidden="true" />
      </button>
      {open && (
        <div class="popup menu" role="menu" aria-label="Redacted exports" onKeyDown={onMenuKey}>
          {COMMANDS.filter(({ group }) => group === 'Export').map(({ id, title, purpose }) => (
            <button
              type="button"
              role="menuitem"
              tabIndex={-1}
              key={id}
              data-purpose={purpose && `for ${purpose}`}
              onClick={() => {
                close();
                runCommand(id);
              }}
            >
              {title}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
