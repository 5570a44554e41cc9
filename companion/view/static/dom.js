// Building elements. Strings only ever become text nodes, so a name is never markup.

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child !== false && child != null));
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function range(first, last) {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

const drawnFrom = new WeakMap();

// Redraws only on a change, so that focus, scrolling and a finger on a button are left alone.
export function redraw(element, source, draw) {
  const key = JSON.stringify(source);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  element.replaceChildren(...[draw()].flat().filter(Boolean));
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
