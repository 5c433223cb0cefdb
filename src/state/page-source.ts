// The page as it was delivered. This module runs before anything is rendered or opened, so no trace can be in it.

const markupOf = (selector: string) => document.querySelector(selector)?.outerHTML;

/** Picked one by one, so that what a browser extension has added stays behind. */
const HEAD = [
  'meta[charset]',
  'meta[http-equiv="Content-Security-Policy"]',
  'meta[name="viewport"]',
  'title',
  'link[rel="icon"]',
  'head > style:not([class], [id])',
].map(markupOf);
const BODY = ['noscript', '#licences', '#worker', 'body > script[type="module"]:not([src])'].map(markupOf);

/** Tracefall as one HTML file. `data` is inert markup that rides along. */
export function buildPage(data: BlobPart[] = []): Blob {
  if ([...HEAD, ...BODY].includes(undefined)) {
    throw new Error('Only the built page can copy itself. Run “npm run build” and open dist/index.html.');
  }
  const start = `<!doctype html>\n<html lang="en">\n<head>\n${HEAD.join('\n')}\n</head>\n<body>\n`;
  return new Blob([start, ...data, `${BODY.join('\n')}\n</body>\n</html>\n`], { type: 'text/html' });
}
