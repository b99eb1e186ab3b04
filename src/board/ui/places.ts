// Where each view was left: its filters, and how far each part of it was scrolled.
import { type RefObject, useEffect, useLayoutEffect, useRef } from "react";
import { useLocation, useSearch } from "wouter";

/** As a link's `state`, it leads back to the place at which its view was left, as Back does. */
export const RETURNING = { isReturning: true };

/** A view may take a moment to reach its full height. */
const RESTORE_MS = 1500;

type Scrolls = Map<string, { left: number; top: number }>;

const scrollsByPath = new Map<string, Scrolls>();
const filtersByPath = new Map<string, string>();

/** The address at which this view was last seen. */
export function lastAddressOf(path: string): string {
  const filters = filtersByPath.get(path);
  return filters ? `${path}?${filters}` : path;
}

/** Finds the same part again, once the view has been drawn anew. */
function selectorOf(part: Element, view: Element): string {
  const parent = part.parentElement;
  if (part === view || !parent) return ":scope";
  return `${selectorOf(parent, view)} > :nth-child(${[...parent.children].indexOf(part) + 1})`;
}

/** Whether every part could be scrolled as far as it was. */
function restore(scrolls: Scrolls, view: Element): boolean {
  const reached = [...scrolls].map(([selector, place]) => {
    const part = selector === ":scope" ? view : view.querySelector(selector);
    part?.scrollTo(place);
    return part && Math.abs(part.scrollTop - place.top) + Math.abs(part.scrollLeft - place.left) < 2;
  });
  return reached.every(Boolean);
}

/** A new view starts at its top, as after a page load. One that is returned to is as it was left. */
export function usePlaces(view: RefObject<HTMLElement | null>): void {
  const [path] = useLocation();
  const search = useSearch();
  useEffect(() => {
    filtersByPath.set(path, search && location.search.slice(1));
    // Whoever comes to this entry of the history again has gone back or forward.
    history.replaceState(RETURNING, "");
  }, [path, search]);

  const isFirst = useRef(true);
  useLayoutEffect(() => {
    const main = view.current;
    if (!main) return;
    const scrolls: Scrolls = (history.state?.isReturning && scrollsByPath.get(path)) || new Map();
    scrollsByPath.set(path, scrolls);
    main.scrollTo(0, 0);
    if (!isFirst.current && !main.contains(document.activeElement)) main.focus();
    isFirst.current = false;

    const left = new AbortController();
    const listening = { capture: true, passive: true, signal: left.signal };
    let restoreUntil = performance.now() + RESTORE_MS;
    function keepRestoring(): void {
      if (left.signal.aborted || performance.now() > restoreUntil || !main) return;
      if (restore(scrolls, main)) restoreUntil = 0;
      else requestAnimationFrame(keepRestoring);
    }
    function note({ target }: Event): void {
      if (!main || !(target instanceof Element) || performance.now() < restoreUntil) return;
      scrolls.set(selectorOf(target, main), { left: target.scrollLeft, top: target.scrollTop });
    }
    keepRestoring();
    main.addEventListener("scroll", note, listening);
    for (const input of ["wheel", "touchstart", "keydown"])
      main.addEventListener(
        input,
        () => {
          restoreUntil = 0;
        },
        listening,
      );
    return () => left.abort();
  }, [path, view]);
}
