import diagnosisStyle from '../diagnosis/diagnosis.css?inline';
import storyStyle from './story.css?inline';

/** The report needs these as text. The page adopts the same text, so that they are shipped once. */
export const STORY_STYLES = diagnosisStyle + storyStyle;

const sheet = new CSSStyleSheet();
sheet.replaceSync(STORY_STYLES);
document.adoptedStyleSheets.push(sheet);
