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

// The second click of a double click would act on whatever the first one brought up.
const singleClick = (action) => (event) => {
  if (event.detail < 2) action();
};

function button(name, text, action) {
  return Object.assign(element(name, text), { type: "button", onclick: singleClick(action) });
}

const card = (title, ...body) => element("section.card", element("h3", title), ...body);

// Each is false where there is nothing to show, so that `element` leaves it out.
const andMore = (tag, count) => count > 0 && element(`${tag}.soft`, `and ${number(count)} more`);
const foldedAway = (noun, items) =>
  items.length > 0 && element("details", element("summary.soft", counted(items.length, noun)), items);

function fill(name, share) {
  const made = element(name);
  made.style.width = `${100 * share}%`;
  return made;
}

// No text takes the warning away.
function warn(text) {
  Object.assign(byId("warning"), { textContent: text, hidden: !text });
}

// Shows a message until it is answered or another on its topic replaces it. `actions` are by their labels.
function notify(topic, text, actions = {}) {
  byId(`notice-${topic}`)?.remove();
  if (!text) return;
  const buttons = Object.entries({ ...actions, Close: actions.Close ?? (() => {}) }).map(([label, action]) =>
    button("button.button", label, () => {
      notify(topic, "");
      action();
    }));
  byId("notices").append(Object.assign(element("div", element("span", text), buttons), { id: `notice-${topic}` }));
}
