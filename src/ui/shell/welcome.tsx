import { COMMANDS } from '../../state/commands.ts';
import { canFollow, WHY_NO_FOLLOW } from '../../state/follow.ts';
import { FORMAT_NAMES } from '../../state/formats.ts';
import { openFiles } from '../../state/open.ts';
import { runCommand } from '../../state/run-command.ts';
import { SAMPLES } from '../../state/samples.ts';
import { FileUp } from '../common/icons.tsx';
import { Recipes } from './recipes.tsx';
import './welcome.css';

function CommandLink({ id }: { id: string }) {
  return (
    <button type="button" class="link" onClick={() => runCommand(id)}>
      {COMMANDS.find((command) => command.id === id)?.title}
    </button>
  );
}

export function Welcome() {
  return (
    <div class="welcome">
      <h2>See what your AI agent did, and where it broke</h2>
      <p class="welcome-lead">
        Open a trace to get a waterfall, a plain story and the cause of a failure. Then hand over a copy without its
        secrets. The file stays in this tab: your browser forbids the page any network request.
      </p>
      <div class="drop-zone">
        <FileUp aria-hidden="true" />
        <p>
          <strong>Drop a trace anywhere</strong>, or paste one
        </p>
        <button type="button" class="button primary" onClick={() => document.getElementById('open-files')?.click()}>
          Choose files
        </button>
        <p class="link-row">
          <CommandLink id="open-folder" />
          {canFollow && <CommandLink id="follow" />}
          <CommandLink id="recipes" />
        </p>
        <ul class="muted formats" aria-label="Formats">
          {Object.entries(FORMAT_NAMES)
            .filter(([id]) => id !== 'tracefall')
            .map(([, name]) => (
              <li key={name}>{name}</li>
            ))}
        </ul>
      </div>

      <h3>Try a sample</h3>
      <div class="samples">
        {SAMPLES.map(({ title, description, fileName, text }) => (
          <button type="button" key={title} onClick={() => openFiles([{ file: new Blob([text]), path: fileName }])}>
            <strong>{title}</strong> <span class="muted">{description}</span>
          </button>
        ))}
      </div>

      <h3>How to get a trace</h3>
      <Recipes />

      <p class="link-row welcome-foot">
        <CommandLink id="download-app" />
        <CommandLink id="licences" />
      </p>
      {!canFollow && <p class="muted">{WHY_NO_FOLLOW}</p>}
    </div>
  );
}
