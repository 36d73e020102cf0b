// The scene. Its nodes are numbered from 0, the scene itself, with each after its parent.

const [scene, places] = JSON.parse(document.getElementById("scene").textContent);
const { ids, names, parents, flags } = scene;
const nodeCount = ids.length;
const IS = { hidden: 1, instance: 2, member: 4, added: 8, removed: 16, changed: 32 };
const isReview = scene.files.length > 1;

const once = (make) => {
  let made;
  return () => (made ??= make());
};
const recordTexts = once(() => document.getElementById("records").textContent.split("\n"));
const numbersById = once(() => new Map(ids.map((id, node) => [id, node])));

const childrenOf = new Map();
for (let node = 1; node < nodeCount; node++) {
  if (!childrenOf.get(parents[node])?.push(node)) childrenOf.set(parents[node], [node]);
}

const warningsOf = new Map();
for (const [node, severity, text] of scene.warnings) {
  const holder = node ?? 0;
  if (!warningsOf.get(holder)?.push({ severity, text })) warningsOf.set(holder, [{ severity, text }]);
}

const labelOf = (node) => names[node] || ids[node];
const changeOf = (node) => ["added", "removed", "changed"].find((kind) => flags[node] & IS[kind]);

// From the parent up to the root, but no more than `most`.
function ancestorsOf(node, most = Infinity) {
  const ancestors = [];
  for (let above = parents[node]; above > 0 && ancestors.length < most; above = parents[above]) ancestors.push(above);
  return ancestors;
}

// The nodes whose name, id or values hold `query`, in any case. Those that are named so come first.
function search(query) {
  const literally = (text) => new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
  const [plain, escaped] = [query, JSON.stringify(query).slice(1, -1).replaceAll("<", "\\u003c")].map(literally);
  const [named, others, records] = [[], [], recordTexts()];
  for (let node = 0; node < nodeCount; node++) {
    if (plain.test(names[node])) named.push(node);
    else if (plain.test(ids[node]) || escaped.test(records[node])) others.push(node);
  }
  return named.concat(others);
}

// An object is a Map, and a scalar its text, since JSON.parse would reorder keys and round numbers.
function recordOf(node) {
  const tokens = recordTexts()[node].matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^"[\]{},:]+/g);
  const next = () => tokens.next().value[0];
  function value(token) {
    if (token === "[") {
      const items = [];
      while ((token = next()) !== "]") items.push(value(token));
      return items;
    }
    if (token === "{") {
      const members = new Map();
      while ((token = next()) !== "}") members.set(JSON.parse(token), value(next()));
      return members;
    }
    return token.startsWith('"') ? JSON.stringify(JSON.parse(token)) : token;
  }
  return value(next());
}

// The id that a value refers to, if it is a reference.
function targetOf(value) {
  const id = value instanceof Map && value.size === 1 && value.get("$node");
  return typeof id === "string" && id.startsWith('"') ? JSON.parse(id) : undefined;
}

function referencesOf(node) {
  const spelled = Array.from(recordTexts()[node].matchAll(/[{]"[$]node":("[^"\\]*(?:\\.[^"\\]*)*")[}]/g));
  return spelled.map(([, id]) => numbersById().get(JSON.parse(id))).filter((target) => target > 0);
}

function referrersOf(node) {
  const reference = `{"$node":${JSON.stringify(ids[node]).replaceAll("<", "\\u003c")}}`;
  return recordTexts().flatMap((record, other) => (record.includes(reference) ? [other] : []));
}
