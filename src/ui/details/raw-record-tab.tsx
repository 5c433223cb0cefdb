import { signal } from '@preact/signals';
import type { ShownRecord, Slice, Subject } from '../../model/details.ts';
import { formatCount } from '../../model/format.ts';
import { TraceText } from '../common/trace-text.tsx';
import { Paged } from './paged.tsx';
import { Section, Toggle } from './section.tsx';
import { ValueView } from './value-view.tsx';

/** Shows records as keys and values, not as the file spells them. */
export const unfolded = signal(false);

export function RawRecordTab({ subject, records }: { subject: Subject; records: Slice<ShownRecord[]> }) {
  if (records.total === 0) return <p class="details-section muted">This step has no record of its own in the file.</p>;
  return (
    <Section
      title={records.total === 1 ? 'Record' : 'Records'}
      copies={{ subject, what: 'records' }}
      controls={<Toggle label="Unfold" setting={unfolded} />}
    >
      <Paged slice={records} unit="record">
        {(items, from) =>
          items.map(({ file, line, value }, index) => (
            <div class="record" key={from + index}>
              <p class="part-title">
                <TraceText text={file} />, line {formatCount(line)}
              </p>
              <ValueView value={value} />
            </div>
          ))
        }
      </Paged>
    </Section>
  );
}
