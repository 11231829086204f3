// Builds elements. Strings only ever become text nodes, never markup.

const byId = (id) => document.getElementById(id);
const number = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// `name` is a tag with its classes, such as "span.tag". Children that are false or null are left out.
function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.className = classes.join(" ");
  made.append(...children.flat().filter(Boolean));
  return made;
}

function button(name, text, onclick) {
  return Object.assign(element(name, text), { onclick });
}

function fill(name, share) {
  const made = element(name);
  made.style.width = `${100 * share}%`;
  return made;
}

function warn(text) {
  Object.assign(byId("warning"), { textContent: text, hidden: false });
}
