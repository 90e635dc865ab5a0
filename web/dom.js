// The page is built from nodes and never from markup, so the project's text stays text.

/** @param {string} tag with its classes, as in "a.row" @param {Record<string, string>} attributes @param {Child[]} children */
function element(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(name);
  if (classes.length) made.className = classes.join(" ");
  for (const key in attributes) made.setAttribute(key, attributes[key]);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

/** "1 test", "1,200 tests" @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {Record<string, string>} wishes */
function linkTo(wishes) {
  return `#${new URLSearchParams(wishes)}`;
}
