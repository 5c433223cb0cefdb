import './ui/theme.css';
import { render } from 'preact';
import { openEmbedded } from './state/embedded.ts';
import { keepSelection } from './state/landing.ts';
import { warmUp } from './state/workers.ts';
import { App } from './ui/shell/app.tsx';

warmUp();
keepSelection();
render(<App />, document.body.appendChild(document.createElement('div')));
openEmbedded();
