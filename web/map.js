// The project's folders and files as a treemap.

/** @typedef {{ name: string, link: string, tally: Tally }} Place */
/** @typedef {{ left: number, top: number, width: number, height: number }} Box */

/** @param {string} folder empty, or with its last slash @returns {Place[]} */
function placesIn(folder) {
  const inside = files.filter(({ path, mutants }) => path.startsWith(folder) && mutants.length);
  const groups = Map.groupBy(inside, ({ path }) =>
    String(path.slice(folder.length).match(/^[^/]*\/?/)),
  );
  return Array.from(groups, ([name, some]) => ({
    name,
    link: linkTo(name.endsWith("/") ? { map: folder + name } : { file: folder + name }),
    tally: new Tally(some.flatMap((file) => file.mutants)),
  }));
}

/** Halves the places by weight, and the box along its longer side. @param {Place[]} places @param {Box} box @returns {[Place, Box][]} */
function layOut(places, box) {
  if (places.length < 2) return places.map((place) => [place, box]);
  const total = places.reduce((sum, { tally }) => sum + tally.scored, 0);
  let count = 1;
  let weight = places[0].tally.scored;
  for (; count < places.length - 1 && 2 * weight + places[count].tally.scored <= total; count++)
    weight += places[count].tally.scored;
  const [start, side] = /** @type {(keyof Box)[]} */ (
    box.width > 1.6 * box.height ? ["left", "width"] : ["top", "height"]
  );
  const size = (box[side] * weight) / total;
  return [
    ...layOut(places.slice(0, count), { ...box, [side]: size }),
    ...layOut(places.slice(count), {
      ...box,
      [start]: box[start] + size,
      [side]: box[side] - size,
    }),
  ];
}

/** @param {string} folder */
function drawMap(folder) {
  const places = placesIn(folder);
  if (places.length === 1 && places[0].name.endsWith("/")) return drawMap(folder + places[0].name);
  const steps = folder.split("/").slice(0, -1);
  byId("trail").replaceChildren(
    element("a", { href: "#map" }, "project"),
    ...steps.flatMap((name, nth) => [
      " / ",
      element("a", { href: linkTo({ map: `${steps.slice(0, nth + 1).join("/")}/` }) }, name),
    ]),
  );
  const { clientWidth: width, clientHeight: height } = byId("tiles");
  const scored = places
    .filter(({ tally }) => tally.scored)
    .sort((a, b) => b.tally.scored - a.tally.scored);
  const tiles = layOut(scored, { left: 0, top: 0, width, height }).map(
    ([{ name, link, tally }, box]) => {
      // From red at half or less, to green at all.
      const hue = 25 + 125 * Math.max(2 * tally.score - 1, 0);
      const shares = [box.left / width, box.top / height, box.width / width, box.height / height];
      const style = Object.keys(box)
        .map((key, nth) => `${key}: ${100 * shares[nth]}%;`)
        .join("");
      const facts = `${tally.percentage} · ${tally.undetected} undetected`;
      return element(
        "a",
        { href: link, title: `${name}: ${facts}`, style: `${style} --hue: ${hue}` },
        element("b", {}, name),
        element("span", {}, facts),
      );
    },
  );
  byId("tiles").replaceChildren(...tiles);
  byId("folder").replaceChildren(scoreTable("file or folder", places));
}
