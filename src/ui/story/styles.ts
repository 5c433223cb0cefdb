/** theme.css puts this after the rules that the report needs, so that they are shipped once. */
const MARK = '#end-of-report-style';

const pageStyle = Array.from(document.querySelectorAll('style'), ({ textContent }) => textContent ?? '').find((text) =>
  text.includes(MARK),
);

export const REPORT_STYLE = pageStyle?.split(MARK)[0] ?? '';
