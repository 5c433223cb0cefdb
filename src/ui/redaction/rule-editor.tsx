import type { ComponentChildren } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { plural } from '../../model/format.ts';
import { pointerFault } from '../../model/pointer.ts';
import { mergeRules, termFault, writeRuleFile } from '../../model/rule-file.ts';
import { save } from '../../state/notices.ts';
import { changeRules, rules, scanning } from '../../state/redaction.ts';
import { engine } from '../../state/trace.ts';
import { useQuery } from '../../state/use-query.ts';
import { X } from '../common/icons.tsx';
import { addTerms, applyRules, attemptInPanel, toggled } from './review-state.ts';

/** Far more than any list of rules. It stops a trace that was chosen by mistake from freezing the page. */
const RULE_FILE_BYTES = 5_000_000;

interface RuleListProps {
  list: 'terms' | 'pointers';
  label: string;
  noun: string;
  example: string;
  faultOf(rule: string): string | null;
  onAdd(rule: string): void;
  /** What such a rule does. */
  children: ComponentChildren;
}

function RuleList({ list, label, noun, example, faultOf, onAdd, children }: RuleListProps) {
  const id = `new-${list}`;
  const field = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useState('');
  const [fault, setFault] = useState<string | null>(null);
  const entries = rules.value[list];
  const matches = useQuery((engine) => engine.review.matches(), []).value?.[list];
  const outcome = (entry: string) => {
    const count = scanning.value ? undefined : matches?.get(entry);
    if (count === undefined) return '…';
    return count ? plural(count, list === 'terms' ? 'place' : 'value') : 'no match';
  };
  const add = (event: Event) => {
    event.preventDefault();
    const entry = draft.trim();
    setFault(faultOf(entry));
    if (faultOf(entry)) return;
    setDraft('');
    onAdd(entry);
  };
  const remove = (entry: string) => {
    field.current?.focus();
    applyRules({ [list]: toggled(entries, entry, false) });
  };
  return (
    <form class="review-rules" onSubmit={add}>
      <label for={id}>{label}</label>
      <p class="muted" id={`${id}-hint`}>
        {children}
      </p>
      <div class="review-tools">
        <input
          id={id}
          ref={field}
          class="field"
          // A browser may send what is typed to a spelling service, or remember it.
          spellcheck={false}
          autocomplete="off"
          autocapitalize="off"
          placeholder={example}
          value={draft}
          aria-invalid={fault !== null}
          aria-describedby={`${id}-hint ${id}-fault`}
          onInput={(event) => setDraft(event.currentTarget.value)}
        />
        <button type="submit" class="button">
          Add {noun}
        </button>
      </div>
      {fault && (
        <p role="alert" class="review-fault" id={`${id}-fault`}>
          {fault}
        </p>
      )}
      <ul aria-label={`Your ${list}`}>
        {entries.map((entry) => (
          <li key={entry}>
            <code class="ellipsis">{entry}</code>
            <span class="muted">{outcome(entry)}</span>
            <button type="button" class="chip" aria-label={`Remove ${entry}`} onClick={() => remove(entry)}>
              <X />
            </button>
          </li>
        ))}
      </ul>
    </form>
  );
}

function RuleFileControls() {
  const chooser = useRef<HTMLInputElement>(null);
  const [done, setDone] = useState('');
  const saveRules = () => {
    save({ name: 'tracefall-rules.json', blob: new Blob([writeRuleFile(rules.value)], { type: 'application/json' }) });
    setDone('Saved tracefall-rules.json.');
  };
  const load = async (input: HTMLInputElement) => {
    const file = input.files?.[0];
    input.value = '';
    if (!file || !engine.value) return;
    setDone('');
    const loaded = await engine.value.review.readRuleFile(await file.slice(0, RULE_FILE_BYTES).text());
    await changeRules(mergeRules(rules.value, loaded));
    const { terms, pointers, categoriesOff } = loaded;
    const off = categoriesOff.length ? ` They switch off ${plural(categoriesOff.length, 'kind')}.` : '';
    setDone(`Loaded ${plural(terms.length, 'term')} and ${plural(pointers.length, 'pointer')}.${off}`);
  };
  return (
    <div class="review-rule-file">
      <p class="muted">
        Rules last until you close this tab. <strong>A rules file holds your terms in plain text</strong>, so do not
        send it with the trace. Kept findings are not saved: their markers belong to the open files.
      </p>
      <div class="review-tools">
        <button type="button" class="button" onClick={saveRules}>
          Save rules
        </button>
        <button type="button" class="button" onClick={() => chooser.current?.click()}>
          Load rules…
        </button>
        <input
          ref={chooser}
          type="file"
          accept=".json,application/json"
          hidden
          onChange={({ currentTarget }) => attemptInPanel(() => load(currentTarget))}
        />
        <span role="status">{done}</span>
      </div>
    </div>
  );
}

export function RuleEditor() {
  return (
    <div class="review-editor">
      <RuleList
        list="terms"
        label="Term to hide"
        noun="term"
        example="A name, an address, a project"
        faultOf={termFault}
        onAdd={(term) => attemptInPanel(() => addTerms([term]))}
      >
        Hidden wherever it occurs whole, so add a first name or a surname that also stands alone. You can also select
        text in the page to hide it.
      </RuleList>
      <RuleList
        list="pointers"
        label="JSON Pointer to hide"
        noun="pointer"
        example="/input/customer/email"
        faultOf={pointerFault}
        onAdd={(pointer) => applyRules({ pointers: toggled(rules.value.pointers, pointer, true) })}
      >
        Relative to a step, with <code>*</code> for any key or index. What it points at is hidden there and wherever it
        recurs.
      </RuleList>
      <RuleFileControls />
    </div>
  );
}
