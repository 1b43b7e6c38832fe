// The address holds the whole view, so that a reload or a link shows the same.

export const current = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** The address of this view with some changes. An empty value removes its key. */
export function linkTo(changes) {
  const entries = Object.entries({ ...current(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`;
}

export const linkToItem = (item, focus) => linkTo({ tab: "Answers", item, focus });

/** For a control: it adds no step to the history. */
export function change(changes) {
  history.replaceState(null, "", linkTo(changes));
  dispatchEvent(new Event("viewchange"));
}
