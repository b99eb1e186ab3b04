import { select } from "d3-selection";
import { type ZoomTransform, zoom, zoomTransform } from "d3-zoom";
import { NODE, type Point } from "./shapes.js";

const MARGIN = 24;
/** Below this scale the titles cannot be read. */
const LEGIBLE = 0.6;
const COMFORTABLE = 0.8;

interface Size {
  width: number;
  height: number;
}

export interface PanZoom {
  zoomBy(factor: number): void;
  /** In pixels of the screen. */
  panBy(x: number, y: number): void;
  centreOn(point: Point): void;
  fit(content: Size): void;
  /** As it was left, or all of the content where that is legible, or else the nodes at `focus`. */
  open(content: Size, focus: Point[], looksAhead: boolean): void;
}

const lastSeen = new Map<string, ZoomTransform>();

function boxAround(corners: Point[]): Point & Size {
  const xs = corners.map(({ x }) => x);
  const ys = corners.map(({ y }) => y);
  const x = Math.min(...xs);
  const y = Math.min(...ys);
  return { x, y, width: Math.max(...xs) + NODE.width - x, height: Math.max(...ys) + NODE.height - y };
}

/** Moves `sheet` inside `frame` by wheel, drag and pinch, without React drawing anything again. */
export function panZoom(frame: HTMLElement, sheet: HTMLElement, name: string): PanZoom {
  const selection = select(frame);
  const behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent([0.02, 2])
    .on("zoom", ({ transform }: { transform: ZoomTransform }) => {
      const { x, y, k } = transform;
      lastSeen.set(name, transform);
      sheet.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
    });
  selection.call(behaviour).on("dblclick.zoom", null);

  const scaleToFit = ({ width, height }: Size): number =>
    Math.min(1, (frame.clientWidth - 2 * MARGIN) / width, (frame.clientHeight - 2 * MARGIN) / height);
  function show({ x, y }: Point, scale: number): void {
    behaviour.scaleTo(selection, scale);
    behaviour.translateTo(selection, x, y);
  }
  const fit = (content: Size): void => show({ x: content.width / 2, y: content.height / 2 }, scaleToFit(content));

  /** As near to `wanted` as leaves no empty space beside the content. */
  function within(wanted: number, length: number, frameLength: number, scale: number): number {
    const half = (frameLength / 2 - MARGIN) / scale;
    return length < 2 * half ? length / 2 : Math.min(Math.max(wanted, half), length - half);
  }

  return {
    fit,
    zoomBy: (factor) => behaviour.scaleBy(selection, factor),
    panBy: (x, y) => behaviour.translateBy(selection, x / zoomTransform(frame).k, y / zoomTransform(frame).k),
    centreOn: (point) => show(point, Math.max(LEGIBLE, zoomTransform(frame).k)),
    open(content, focus, looksAhead) {
      const left = lastSeen.get(name);
      if (left) return behaviour.transform(selection, left);
      if (focus.length === 0 || scaleToFit(content) >= LEGIBLE) return fit(content);
      // As many of the focus as fit legibly.
      let count = 1;
      while (count < focus.length && scaleToFit(boxAround(focus.slice(0, count + 1))) >= LEGIBLE) count++;
      const box = boxAround(focus.slice(0, count));
      const scale = Math.min(COMFORTABLE, scaleToFit(box));
      const middle = box.x + (looksAhead ? (frame.clientWidth / 2 - MARGIN) / scale : box.width / 2);
      const x = within(middle, content.width, frame.clientWidth, scale);
      show({ x, y: within(box.y + box.height / 2, content.height, frame.clientHeight, scale) }, scale);
    },
  };
}
