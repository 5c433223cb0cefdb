import * as lucide from 'lucide';
import { h } from 'preact';

/** Icons only decorate: the control or the text beside one carries its name. */
function icon(shapes: lucide.IconNode) {
  return (props: { class?: string }) => (
    <svg
      class={`lucide ${props.class ?? ''}`}
      viewBox="0 0 24 24"
      width="24"
      height="24"
      fill="none"
      stroke="currentColor"
      stroke-width="2"
      stroke-linecap="round"
      stroke-linejoin="round"
      aria-hidden="true"
    >
      {shapes.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}

export const ArrowDown = icon(lucide.ArrowDown);
export const ArrowLeftRight = icon(lucide.ArrowLeftRight);
export const ArrowUp = icon(lucide.ArrowUp);
export const Check = icon(lucide.Check);
export const ChevronDown = icon(lucide.ChevronDown);
export const ChevronLeft = icon(lucide.ChevronLeft);
export const ChevronRight = icon(lucide.ChevronRight);
export const ChevronUp = icon(lucide.ChevronUp);
export const CircleAlert = icon(lucide.CircleAlert);
export const CircleDashed = icon(lucide.CircleDashed);
export const Clock = icon(lucide.Clock);
export const Copy = icon(lucide.Copy);
export const Ellipsis = icon(lucide.Ellipsis);
export const EyeOff = icon(lucide.EyeOff);
export const FilePlus = icon(lucide.FilePlus);
export const FileUp = icon(lucide.FileUp);
export const Film = icon(lucide.Film);
export const Flag = icon(lucide.Flag);
export const Info = icon(lucide.Info);
export const Lightbulb = icon(lucide.Lightbulb);
export const List = icon(lucide.List);
export const MessageSquare = icon(lucide.MessageSquare);
export const Minus = icon(lucide.Minus);
export const Pause = icon(lucide.Pause);
export const Play = icon(lucide.Play);
export const Radio = icon(lucide.Radio);
export const ShieldCheck = icon(lucide.ShieldCheck);
export const ShieldOff = icon(lucide.ShieldOff);
export const SkipBack = icon(lucide.SkipBack);
export const SkipForward = icon(lucide.SkipForward);
export const SlidersHorizontal = icon(lucide.SlidersHorizontal);
export const Split = icon(lucide.Split);
export const TriangleAlert = icon(lucide.TriangleAlert);
export const X = icon(lucide.X);
