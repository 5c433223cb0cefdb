// The HTML report: the Story tab's own components and styles, drawn off the page and written out as text.
import { batch } from '@preact/signals';
import { render } from 'preact';
import type { SharedStory } from '../../model/story.ts';
import { highlight } from '../../state/search.ts';
import { ShowSteps } from '../diagnosis/phrase.tsx';
import { StoryPage } from './story-page.tsx';

/** theme.css puts this after the rules that the report needs, so that they are shipped once. */
const STYLE_END = '#end-of-report-style';

function reportStyle(): string {
  const sheets = Array.from(document.querySelectorAll('style'), ({ textContent }) => textContent ?? '');
  return sheets.find((text) => text.includes(STYLE_END))?.split(STYLE_END)[0] ?? '';
}

/** A page served over plain HTTP cannot hash. Even then no style can reach the network, since no source is allowed. */
async function styleSource(style: string): Promise<string> {
  const hash = await crypto.subtle?.digest('SHA-256', new TextEncoder().encode(style));
  return hash ? `sha256-${btoa(String.fromCharCode(...new Uint8Array(hash)))}` : 'unsafe-inline';
}

function Report({ story, notice }: SharedStory) {
  return (
    <ShowSteps.Provider value={null}>
      <main>
        <h1 class="visually-hidden">Report of an agent run</h1>
        <StoryPage story={story} />
      </main>
      <footer class="story-notice">
        {notice} {story.payloads ? 'Prompts and payloads are included.' : 'Prompts and payloads are left out.'}
      </footer>
    </ShowSteps.Provider>
  );
}

export async function writeReport(shared: SharedStory): Promise<Blob> {
  const style = reportStyle();
  const policy = `default-src 'none'; style-src '${await styleSource(style)}'; base-uri 'none'; form-action 'none'`;
  const body = document.createElement('body');
  // What the user searched for is no part of the report.
  const markup = batch(() => {
    const searched = highlight.value;
    highlight.value = null;
    render(<Report {...shared} />, body);
    const drawn = body.outerHTML;
    render(null, body);
    highlight.value = searched;
    return drawn;
  });
  const title = Object.assign(document.createElement('title'), { textContent: shared.story.verdict.headline });
  const html = [
    '<!doctype html><html lang="en"><head><meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    `<meta name="viewport" content="width=device-width, initial-scale=1">${title.outerHTML}`,
    `<style>${style}</style>`,
    `</head>${markup}</html>\n`,
  ];
  return new Blob(html, { type: 'text/html' });
}
