import { Maximize, Minus, Plus } from "lucide-react";
import { type FocusEvent, type KeyboardEvent, type ReactNode, useLayoutEffect, useRef } from "react";
import { type PanZoom, panZoom } from "./pan-zoom.js";
import { NODE, type Point } from "./shapes.js";

const PAN = 80;
const ZOOM = 1.3;

const KEYS: Record<string, (view: PanZoom) => void> = {
  ArrowLeft: (view) => view.panBy(PAN, 0),
  ArrowRight: (view) => view.panBy(-PAN, 0),
  ArrowUp: (view) => view.panBy(0, PAN),
  ArrowDown: (view) => view.panBy(0, -PAN),
  "+": (view) => view.zoomBy(ZOOM),
  "-": (view) => view.zoomBy(1 / ZOOM),
};

const middleOf = ({ x, y }: Point): Point => ({ x: x + NODE.width / 2, y: y + NODE.height / 2 });

interface Props {
  name: string;
  width: number;
  height: number;
  focus: Point[];
  /** Opens with the focus at the left, so that the work after it is in view. */
  looksAhead: boolean;
  children: ReactNode;
}

export function Viewport(props: Props): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const sheet = useRef<HTMLDivElement>(null);
  const view = useRef<PanZoom>(null);
  // Once only: a live update must not move what someone is looking at.
  useLayoutEffect(() => {
    if (view.current || !frame.current || !sheet.current) return;
    view.current = panZoom(frame.current, sheet.current, props.name);
    view.current.open(props, props.focus, props.looksAhead);
  });

  function onKeyDown(event: KeyboardEvent): void {
    const move = KEYS[event.key];
    if (!move || !view.current || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move(view.current);
  }

  function followTab({ target }: FocusEvent<HTMLElement>): void {
    if (target.matches(".node:focus-visible"))
      view.current?.centreOn(middleOf({ x: target.offsetLeft, y: target.offsetTop }));
  }

  return (
    <figure aria-label="Dependency graph" onKeyDown={onKeyDown} onFocus={followTab}>
      <div className="zoom">
        <button type="button" className="button" title="Zoom in" onClick={() => view.current?.zoomBy(ZOOM)}>
          <Plus />
        </button>
        <button type="button" className="button" title="Zoom out" onClick={() => view.current?.zoomBy(1 / ZOOM)}>
          <Minus />
        </button>
        <button type="button" className="button" title="Fit to the window" onClick={() => view.current?.fit(props)}>
          <Maximize />
        </button>
      </div>
      <div ref={frame} className="frame">
        <div ref={sheet} className="sheet">
          {props.children}
        </div>
      </div>
    </figure>
  );
}
