// All that there is to say of one node.

// More entries than this are added on request.
const BATCH = 64;
const LONGEST_INLINE = 16;

function inspect(node) {
  const [record, overrides] = [recordOf(node), scene.overrides[node] ?? []];
  const holder = node === 0 ? "globals" : "components";
  const section = (title, ...content) => make("section", "", make("h3", "", ...title), ...content);
  const sections = [heading(node)];

  if (warningsOf.has(node)) {
    sections.push(section(["Warnings"], batched(warningsOf.get(node), (it) => make("p", it.severity, it.text))));
  }
  if (scene.changes[node]?.length > 0) sections.push(section(["Changes"], batched(scene.changes[node], difference)));
  const own = [...record].filter(([key]) => key !== holder && key !== "name");
  if (own.length > 0) sections.push(section([node ? "Node" : "Sections"], batched(own, ([key, value]) => field(key, value, below(overrides, key)))));

  const [components, ofComponents] = [record.get(holder) ?? new Map(), below(overrides, holder)];
  for (const [name, payload] of components) {
    const paths = below(ofComponents, name);
    const content = unwrapped(payload);
    const hasFields = content instanceof Map && targetOf(content) === undefined;
    const inner = paths.filter((path) => path.length > 0);
    sections.push(section([text("", name), " ", ends(paths) && tag("override")], hasFields ? parts(content, inner) : field("", payload, inner)));
  }
  for (const [name] of ofComponents.filter(([name]) => !components.has(name))) {
    sections.push(section([text("name removed", name), " ", tag("override", "removed by override")]));
  }
  const related = [["Children", childrenOf.get(node) ?? []], ["Referred to by", node ? referrersOf(node) : []]];
  for (const [title, nodes] of related.filter(([, nodes]) => nodes.length > 0)) {
    const isOverride = title === "Children" && ends(below(overrides, "children"));
    const links = batched(nodes, (other) => make("p", "", linkTo(other)));
    sections.push(section([`${title} (${nodes.length.toLocaleString("en")}) `, isOverride && tag("override")], links));
  }
  return sections;
}

function heading(node) {
  const isRenamed = ends(below(scene.overrides[node] ?? [], "name"));
  const way = ancestorsOf(node, 6).reverse().flatMap((ancestor) => [linkTo(ancestor), " / "]);
  const instance = flags[node] & IS.member && ancestorsOf(node).findLast((it) => flags[it] & IS.instance && ids[node].startsWith(`${ids[it]}/`));
  const place = places.slice(3 * node, 3 * node + 3);
  return make(
    "div", "",
    way.length > 0 && make("p", "faint", ...way),
    make("h2", "", nameOf(node), " ", changeOf(node) && tag(changeOf(node)), " ", isRenamed && tag("override", "name overridden")),
    node > 0 && make("p", "id faint", text("", ids[node])),
    instance > 0 && make("p", "faint", "A member of the instance ", linkTo(instance)),
    !place.includes(null) && make("p", "faint", `At ${place.map((it) => +it.toPrecision(6)).join(", ")} in the world`),
  );
}

function difference([path, old, now]) {
  const sides = [old !== null && text("removed", old), old !== null && now !== null && " → ", now !== null && text("added", now)];
  const sign = old === null ? "+ " : now === null ? "− " : "";
  return make("p", "difference", text("key", `${sign}${spellPath(path)} `), ...sides);
}

// The rests of the paths that start with `step`, and whether any ends here.
const below = (paths, step) => paths.filter((path) => path[0] === step).map((path) => path.slice(1));
const ends = (paths) => paths.some((path) => path.length === 0);

// A path has no step for a version's mark or for a $some.
function unwrapped(value) {
  const [key] = value instanceof Map && value.size === 1 ? value.keys() : [];
  return /^[$](some$|version@)/.test(key) ? unwrapped(value.get(key)) : value;
}

function field(step, wrapped, overrides) {
  const value = unwrapped(wrapped);
  const key = step !== "" && text("key", typeof step === "number" ? `[${step}]` : step);
  const [className, mark] = ends(overrides) ? ["field is-override", tag("override")] : ["field"];
  const inner = overrides.filter((path) => path.length > 0);
  const inline = inner.length === 0 && inlined(value);
  if (inline) return make("div", className, key, inline, mark);

  const size = value instanceof Map ? value.size : value.length;
  const details = make("details", "", make("summary", className, key, " ", Array.isArray(value) && make("span", "faint", `${counted(size, "item")} `), mark));
  const fill = once(() => details.appendChild(make("div", "parts", parts(value, inner))));
  details.addEventListener("toggle", fill);
  details.open = inner.length > 0 || size <= LONGEST_INLINE;
  if (details.open) fill();
  return details;
}

// A value that fits on a line.
function inlined(value) {
  const id = targetOf(value);
  if (id !== undefined) {
    const target = numbersById().get(id);
    return target ? make("span", "value", "→ ", linkTo(target)) : make("span", "value", "→ ", text("", id), " ", tag("warning", "not in the scene"));
  }
  if (typeof value === "string") return text("value", value);
  if (value instanceof Map) return value.size === 0 && text("value", "{}");
  return value.length <= LONGEST_INLINE && value.every((item) => typeof item === "string") && text("value", `[${value.join(", ")}]`);
}

function parts(value, overrides) {
  const entries = [...value.entries()];
  // In a long list, what is overridden comes first, or it would be out of sight.
  const overridden = new Set(entries.length > BATCH ? overrides.map(([step]) => step) : []);
  const sorted = entries.filter(([step]) => overridden.has(step)).concat(entries.filter(([step]) => !overridden.has(step)));
  return batched(sorted, ([step, part]) => field(step, part, below(overrides, step)), overridden.size && Math.min(overridden.size, BATCH));
}

function batched(items, draw, first = 0) {
  const [holder, more] = [make("div"), make("button", "more")];
  let shown = 0;
  function add(count) {
    more.before(...items.slice(shown, (shown += count)).map(draw));
    more.textContent = `${(items.length - shown).toLocaleString("en")} more`;
    if (shown >= items.length) more.remove();
  }
  holder.append(more);
  more.addEventListener("click", () => add(Math.max(BATCH, shown)));
  add(first || BATCH);
  return holder;
}
