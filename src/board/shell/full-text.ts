/** Text that is cut short gets its whole as a tooltip. Only the browser knows what it cut, so this asks it on hover. */
export function offerFullText({ target }: Event): void {
  const text = target instanceof Element && target.closest<HTMLElement>(".truncate, .clamp, .badge");
  if (!text || (text.title && !text.dataset.isCut)) return;
  const isCut = text.scrollWidth > text.clientWidth || text.scrollHeight > text.clientHeight;
  if (isCut) text.title = text.textContent;
  else text.removeAttribute("title");
  text.dataset.isCut = String(isCut);
}
