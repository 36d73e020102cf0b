// A level in two versions, with the prefabs that it needs.

const refer = (id) => ({ $node: id });
const node = (id, parent, [x, z], more) => ({ id, name: id.replaceAll("-", " "), parent, position: [x, 0, z], ...more });
const instance = (id, parent, place, source, overrides) => node(id, parent, place, { instance: { source: `${source}.scene.json`, overrides } });

const guard = { stats: { hp: 30, speed: 4 }, loot: ["spear", "bread"], watches: null };
const tower = [
  node("guard", null, [0, 3], { components: { soldier: guard, patrol: { radius: 6 } } }),
  node("brazier", null, [0, -3], { components: { light: { colour: [1, 0.6, 0.2], watts: 40 } } }),
];
const house = [node("door", null, [0, 2.5], { components: { lock: { key: "brass" } } })];

function village(isLater) {
  const captain = { set: { watches: refer("north-gate") }, set_at: { "stats.hp": isLater ? 80 : 45 }, base: guard };
  const ring = (count, radius, make) =>
    Array.from({ length: count }, (_, at) => make(at + 1, [Math.cos, Math.sin].map((wave) => Math.round(radius * wave((2 * Math.PI * (at + 0.5)) / count)))));
  return [
    node("walls", null, [0, 0]),
    node("north-gate", "walls", [0, -34], { components: { lock: { key: isLater ? "iron" : "brass" } } }),
    instance("west-tower", "walls", [-30, -27], "tower", { guard: { name: "captain", components: { soldier: captain } } }),
    instance("east-tower", "walls", [30, -27], "tower"),
    isLater && instance("south-tower", "walls", [0, 33], "tower"),
    node("square", null, [0, 0]),
    node("well", "square", isLater ? [5, 6] : [-6, -5], { components: { quest: { giver: refer("hermit"), reward: 25 } } }),
    !isLater && node("cart", "square", [6, -7]),
    node("houses", null, [0, 0]),
    ...ring(6, 20, (at, place) => instance(`house-${at}`, "houses", place, "house")),
    node("orchard", null, [31, 24]),
    ...ring(5, 7, (at, place) => node(`tree-${at}`, "orchard", place)),
  ].filter(Boolean);
}

export const files = {
  "tower.scene.json": tower,
  "house.scene.json": house,
  "village.scene.json": village(false),
  "village-new.scene.json": village(true),
};
