import { signal } from '@preact/signals';
import { useEffect, useRef, useState } from 'preact/hooks';
import { plural } from '../../model/format.ts';
import { MARKER } from '../../model/redaction.ts';
import { termFault } from '../../model/rule-file.ts';
import { alertText, announce, attempt } from '../../state/notices.ts';
import { redacting } from '../../state/redaction.ts';
import { engine } from '../../state/trace.ts';
import { Dialog } from '../common/dialog.tsx';
import { EyeOff } from '../common/icons.tsx';
import { addTerms } from './review-state.ts';
import './hide-selection.css';

/** The places that quote the trace. */
const QUOTING = '#step-details, .summary, .story, .compare-diff, .replay-caption';
/** Enough for any name; it keeps the text box quick on a huge payload. */
const PICKER_CHARACTERS = 100_000;
const OFFER_SIZE_PX = { width: 170, height: 44 };

/** A marker is not in the file, so the text on each side of one is a term of its own. */
function termsIn(selected: string): string[] {
  const pieces = selected.split(MARKER).filter((_, index) => index % 2 === 0);
  return pieces.map((piece) => piece.trim()).filter((term) => /[\p{L}\p{N}]/u.test(term) && !termFault(term));
}

async function hideEverywhere(terms: string[]): Promise<void> {
  getSelection()?.removeAllRanges();
  await addTerms(terms);
  const matches = await engine.value?.review.matches();
  const places = terms.map((term) => matches?.terms.get(term) ?? 0);
  if (places.includes(0)) {
    // The pane lays out JSON and Markdown, so a selection across fields or styles is not what the file holds.
    alertText.value = 'Some of that text is not in the file as it is shown here. Select one value or phrase at a time.';
  } else {
    const total = places.reduce((sum, count) => sum + count);
    const where = redacting.value ? '' : ' in downloads, and here once the switch is on';
    announce(`Hidden in ${plural(total, 'place')}${where}. Undo it under Review, Your rules.`);
  }
}

interface Offer {
  terms: string[];
  x: number;
  y: number;
}

const offer = signal<Offer | null>(null);

function offerForSelection(): Offer | null {
  const selection = getSelection();
  const range = selection?.rangeCount ? selection.getRangeAt(0) : null;
  const holder = range?.commonAncestorContainer;
  const element = holder instanceof Element ? holder : holder?.parentElement;
  if (!range || !element?.closest(QUOTING) || element.closest('dialog')) return null;
  const terms = termsIn(String(selection));
  if (terms.length === 0) return null;
  const { left, bottom } = range.getBoundingClientRect();
  const x = Math.min(left, innerWidth - OFFER_SIZE_PX.width);
  return { terms, x, y: Math.min(bottom + 6, innerHeight - OFFER_SIZE_PX.height) };
}

/** Browsers give plain text no caret, so the keyboard selects in a text box that holds the same text. */
function TextPicker({ text, onPick, onClose }: { text: string; onPick(terms: string[]): void; onClose(): void }) {
  const [chosen, setChosen] = useState('');
  const box = useRef<HTMLTextAreaElement>(null);
  const terms = termsIn(chosen);
  const submit = (event: Event) => {
    event.preventDefault();
    if (terms.length > 0) onPick(terms);
  };
  useEffect(() => {
    box.current?.setSelectionRange(0, 0);
    box.current?.focus();
    // The dialog lies inside the details pane, whose keys, and the page's, must not act behind it.
    box.current?.closest('dialog')?.addEventListener('keydown', (event) => event.stopPropagation());
  }, []);
  return (
    <Dialog title="Hide text everywhere" onClose={onClose}>
      <form class="text-picker" onSubmit={submit}>
        <label>
          Select text here (Shift and the arrow keys, then Enter), or type it below
          <textarea
            ref={box}
            class="field"
            // With `readonly` the caret would go too.
            aria-readonly="true"
            inputMode="none"
            spellcheck={false}
            value={text}
            onBeforeInput={(event) => event.preventDefault()}
            onSelect={({ currentTarget: { value, selectionStart, selectionEnd } }) =>
              setChosen(value.slice(selectionStart, selectionEnd))
            }
            onKeyDown={(event) => event.key === 'Enter' && submit(event)}
          />
        </label>
        <label>
          Text to hide
          <input
            class="field"
            spellcheck={false}
            autocomplete="off"
            value={chosen}
            onInput={(event) => setChosen(event.currentTarget.value)}
          />
        </label>
        <button type="submit" class="button primary" disabled={terms.length === 0}>
          Hide everywhere
        </button>
      </form>
    </Dialog>
  );
}

const keepSelection = (event: MouseEvent) => event.preventDefault();
const hide = (terms: string[]) => attempt(() => hideEverywhere(terms));

/** A button beside selected text, which turns it into one of the user's terms. */
export function HideOffer() {
  useEffect(() => {
    const listening = new AbortController();
    let dragging = false;
    const update = ({ type, target }: Event) => {
      const onOffer = target instanceof Element && target.closest('.hide-offer') !== null;
      if (type.startsWith('pointer')) dragging = type === 'pointerdown' && !onOffer;
      // A button that appeared under a dragging pointer would catch the selection.
      offer.value = dragging ? null : offerForSelection();
    };
    for (const type of ['selectionchange', 'scroll', 'pointerdown', 'pointerup', 'pointercancel']) {
      document.addEventListener(type, update, { capture: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  const shown = offer.value;
  return (
    shown && (
      <button
        type="button"
        class="button primary hide-offer"
        tabIndex={-1}
        style={{ left: `${shown.x}px`, top: `${shown.y}px` }}
        onMouseDown={keepSelection}
        onClick={() => hide(shown.terms)}
      >
        <EyeOff aria-hidden="true" />
        Hide everywhere
      </button>
    )
  );
}

/** Goes inside the details pane. It hides what is selected, or else asks what to hide. */
export function HideSelection() {
  const [paneText, setPaneText] = useState<string | null>(null);
  const close = () => setPaneText(null);
  const pick = () => {
    const selected = offerForSelection();
    const pane = document.getElementById('step-details');
    const content = pane?.querySelector<HTMLElement>('[role="tabpanel"]') ?? pane;
    if (selected) hide(selected.terms);
    // biome-ignore lint/performance/useDomNodeTextContent: the line breaks of the layout are wanted
    else setPaneText(content?.innerText.slice(0, PICKER_CHARACTERS) ?? '');
  };
  const onPick = (terms: string[]) => {
    close();
    hide(terms);
  };
  return (
    <>
      <button id="hide-text" type="button" class="chip hide-text" onMouseDown={keepSelection} onClick={pick}>
        <EyeOff aria-hidden="true" />
        {offer.value ? 'Hide selection' : 'Hide text…'}
      </button>
      {paneText !== null && <TextPicker text={paneText} onPick={onPick} onClose={close} />}
    </>
  );
}
