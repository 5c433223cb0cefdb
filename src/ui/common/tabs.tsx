import type { ComponentChildren } from 'preact';
import { useId } from 'preact/hooks';
import './common.css';

interface TabsProps<Name extends string> {
  label: string;
  names: readonly Name[];
  current: Name;
  onChange(name: Name): void;
  /** The current tab's panel. */
  children: ComponentChildren;
}

export function Tabs<Name extends string>({ label, names, current, onChange, children }: TabsProps<Name>) {
  const id = useId();
  const at = names.indexOf(current);
  const onKeyDown = (event: KeyboardEvent) => {
    const moves: Record<string, number> = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 };
    if (!(event.key in moves)) return;
    event.preventDefault();
    const next = (moves[event.key] + names.length) % names.length;
    onChange(names[next]);
    document.getElementById(`${id}-${next}`)?.focus();
  };
  return (
    <>
      <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {names.map((name, index) => (
          <button
            type="button"
            role="tab"
            key={name}
            id={`${id}-${index}`}
            aria-selected={index === at}
            aria-controls={id}
            tabIndex={index === at ? 0 : -1}
            onClick={() => onChange(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div class="tab-panel" role="tabpanel" id={id} aria-labelledby={`${id}-${at}`}>
        {children}
      </div>
    </>
  );
}
