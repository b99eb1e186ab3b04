import { select } from "d3-selection";
import { zoom, zoomTransform } from "d3-zoom";
import type { Point } from "./shapes.js";

const MARGIN = 24;
/** Below this scale the titles cannot be read. */
const LEGIBLE = 0.6;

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
  /** All of the content where that is legible, and else `focus`, this far `across` the frame from 0 to 1. */
  open(content: Size, focus: Point | undefined, across: number): void;
}

/** Moves `sheet` inside `frame` by wheel, drag and pinch, without React drawing anything again. */
export function panZoom(frame: HTMLElement, sheet: HTMLElement): PanZoom {
  const selection = select(frame);
  const behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent([0.02, 2])
    .on("zoom", ({ transform: { x, y, k } }) => {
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
    open(content, focus, across) {
      if (!focus || scaleToFit(content) >= LEGIBLE) return fit(content);
      const scale = 0.8;
      const middle = focus.x + ((0.5 - across) * frame.clientWidth) / scale;
      const x = within(middle, content.width, frame.clientWidth, scale);
      show({ x, y: within(focus.y, content.height, frame.clientHeight, scale) }, scale);
    },
  };
}
