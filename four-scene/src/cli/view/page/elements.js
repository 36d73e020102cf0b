// Making elements. A string becomes a text node, so nothing from a file is ever read as markup.

const byId = (id) => document.getElementById(id);

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

// In a bdi, a name that runs right to left cannot turn its neighbours round.
const text = (className, content) => make("bdi", className, content);
const tag = (className, word = className) => make("span", `tag ${className}`, word);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function linkTo(node) {
  const link = make("a", "", text("", labelOf(node)));
  link.href = `#${encodeURIComponent(ids[node])}`;
  return link;
}

function nameOf(node) {
  const kind = changeOf(node) ?? ["hidden", "member"].find((kind) => flags[node] & IS[kind]);
  return text(`name ${kind ?? ""}`, labelOf(node));
}

function tagsOf(node) {
  return [
    changeOf(node) && tag(changeOf(node)),
    flags[node] & IS.instance ? tag("member", "instance") : "",
    scene.overrides[node] && tag("override"),
    warningsOf.has(node) && tag("warning", "!"),
  ];
}

// As the command prints it, without the step that leads to a node's components.
function spellPath(path) {
  const steps = path[0] === "components" && path.length > 1 ? path.slice(1) : path;
  return steps.map((step, at) => (typeof step === "number" ? `[${step}]` : at ? `.${step}` : step)).join("");
}
