/** The elements whose `title` is set here. */
const titled = new WeakSet<Element>();

/** Text that is cut short gets its whole as a tooltip. Only the browser knows what it cut, so this asks it on hover. */
export function offerFullText({ target }: Event): void {
  const text = target instanceof Element && target.closest<HTMLElement>(".truncate, .clamp, .badge");
  if (!text) return;
  const hasOwnTitle = text.title !== "" && !titled.has(text);
  if (hasOwnTitle) return;
  const isCut = text.scrollWidth > text.clientWidth || text.scrollHeight > text.clientHeight;
  if (isCut) text.title = text.textContent;
  else text.removeAttribute("title");
  titled.add(text);
}
