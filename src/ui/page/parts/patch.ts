/** A parent's nodes, each under a key that stays the same while other sections come and go. */
function keyed(parent: ParentNode): Map<string, ChildNode> {
  const nodes = new Map<string, ChildNode>();
  const seen = new Map<string, number>();
  let section = "";
  for (const node of parent.childNodes) {
    if (node.nodeName === "H2") section = node.textContent ?? "";
    const key = `${section} ${node.nodeName} ${node.nodeName === "DETAILS" ? node.firstChild?.textContent : ""}`;
    seen.set(key, (seen.get(key) ?? 0) + 1);
    nodes.set(`${key} ${seen.get(key)}`, node);
  }
  return nodes;
}

function patchNode(old: ChildNode, fresh: ChildNode): void {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames())
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  patch(old, fresh);
}

/** Gives a parent the content of another, and keeps what nodes it can: so open folds, focus and scrolling last. */
export function patch(parent: ParentNode, source: ParentNode): void {
  const [before, after] = [keyed(parent), keyed(source)];
  for (const [key, node] of before) if (!after.has(key)) node.remove();
  let next = parent.firstChild;
  for (const [key, fresh] of after) {
    const old = before.get(key);
    if (old) patchNode(old, fresh);
    if (old === next) next = old.nextSibling;
    else parent.insertBefore(old ?? fresh, next);
  }
}
