// Changes a part of the page into its new version in place, which keeps the focus, the open sections
// and the scroll positions.

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function copyAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function copyNode(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName) {
    old.parentNode?.replaceChild(fresh.cloneNode(true), old);
  } else if (old instanceof Element && fresh instanceof Element) {
    copyAttributes(old, fresh);
    const children = [...old.childNodes];
    children.slice(fresh.childNodes.length).forEach((child) => child.remove());
    fresh.childNodes.forEach((child, place) => {
      if (place < children.length) copyNode(children[place], child);
      else old.append(child.cloneNode(true));
    });
    if (old instanceof HTMLSelectElement && fresh instanceof HTMLSelectElement) old.value = fresh.value;
  } else {
    old.nodeValue = fresh.nodeValue;
  }
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
export function update(old, fresh) {
  const focused = document.activeElement;
  const address = focused?.getAttribute("href");
  copyNode(old, fresh);
  // The focus follows a link that has moved, as an agent does when its rank changes.
  if (address && (!focused?.isConnected || focused.getAttribute("href") !== address)) {
    [...old.querySelectorAll("a")].find((link) => link.getAttribute("href") === address)?.focus({ preventScroll: true });
  }
}
