// Small helpers for the document. Text is only ever set as text.

export const byId = id => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svgElement(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  // One at a time, since a large board has more children than a call may have arguments.
  for (const child of children.flat()) node.append(child);
  return node;
}

// Not `disabled`, which would take the keyboard's focus away.
export function setAvailable(id, isAvailable) {
  byId(id).setAttribute("aria-disabled", String(!isAvailable));
}

export function onClicks(actions) {
  for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", () => action());
}

// The action gets the value of the button's data attribute.
export function onDataClicks(name, action) {
  for (const button of document.querySelectorAll(`[data-${name}]`)) button.addEventListener("click", () => action(button.dataset[name]));
}

export function onSubmit(id, action) {
  byId(id).addEventListener("submit", event => {
    event.preventDefault();
    action();
  });
}
