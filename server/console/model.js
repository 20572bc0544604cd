// The page of one version: its levels, a record to try, drift, and the other versions.
import { asCurl, send, withQuery } from "./api.js";
import { bars, curlBox, element, labelled, number, outlet, quiet, section, select, table } from "./dom.js";

const LEVELS_SHOWN = 50;
const VALUES_SHOWN = 12;

/** @type {(level: ?string|string[]) => Node|string} */
const levelName = (level) => (level === null ? quiet("(missing)") : [level].flat().map((part) => part ?? "(missing)").join(" × "));

/** @type {(values: number[]) => string} */
const valueList = (values) => values.slice(0, VALUES_SHOWN).map(number).join(", ") + (values.length > VALUES_SHOWN ? ", …" : "");

/** @type {(path: string, model: object) => HTMLElement} */
function levelsSection(path, model) {
  const features = model.features.filter((feature) => feature.level_count > 0);
  if (features.length === 0) return section("Levels", quiet("No feature has levels."));
  const labels = features.map((feature) => `${feature.name} (${feature.encoder}, ${number(feature.level_count)} levels)`);
  const feature = select({ id: "feature" }, features.map(({ name }) => name), labels);
  const page = element("input", { type: "number", min: 1, value: 1 });
  const chart = outlet({ id: "levels" });
  const draw = async () => {
    const offset = Math.max(0, Math.floor(page.value) - 1) * LEVELS_SHOWN;
    const call = { path: withQuery(`${path}/levels`, { feature: feature.value, offset, limit: LEVELS_SHOWN }) };
    const { total, levels } = await send(call);
    page.max = Math.ceil(total / LEVELS_SHOWN);
    const counts = bars(levels.map((level) => level.count));
    const isSingle = levels[0]?.values.length === 1;
    const values = isSingle ? bars(levels.map((level) => level.values[0]), "value") : levels.map((level) => valueList(level.values));
    const rows = levels.map((level, i) => [levelName(level.level), counts[i], values[i]]);
    return [table(["Level", "Rows at fit", "Encoded as"], rows), curlBox(asCurl(call))];
  };
  page.onchange = () => chart.show(draw);
  feature.onchange = () => {
    page.value = 1;
    chart.show(draw);
  };
  chart.show(draw);
  return section("Levels", element("div", { className: "fields" }, labelled("Feature", feature), labelled("Page", page)), chart);
}

/** @type {(path: string, model: object, onTried: () => void) => HTMLElement} */
function trySection(path, model, onTried) {
  const columns = model.features.flatMap((feature) => feature.cross ?? feature.columns ?? [feature.column]);
  const blank = JSON.stringify(Object.fromEntries(columns.map((column) => [column, ""])));
  const record = element("textarea", { id: "record", rows: 3, spellcheck: false, value: blank });
  const result = outlet({ id: "encoded", ariaLive: "polite" });
  const button = element("button", { id: "try", className: "primary" }, "Transform");
  button.onclick = () =>
    result.show(async () => {
      const call = { path: `${path}/transform`, body: record.value, type: "application/json" };
      const reply = await send(call);
      const unknown = Object.keys(reply.unknown).join(", ");
      const rows = reply.columns.map((name, i) => [name, String(reply.data[0]?.[i])]);
      onTried();
      return [element("p", { className: "problem" }, unknown ? `Unknown value for: ${unknown}` : ""), table(["Output", "Value"], rows), curlBox(asCurl(call))];
    });
  return section("Try a record", labelled("Record, as JSON", record), element("div", { className: "fields" }, button), result);
}

/** @type {(path: string) => Promise<Node[]>} */
async function driftTable(path) {
  const call = { path: `${path}/drift` };
  const { rows, features } = await send(call);
  const cells = features.map((feature) => [
    feature.name,
    number(feature.unknown),
    number(feature.missing),
    number(feature.psi),
    element("span", {}, ...feature.top_unknown.slice(0, 3).flatMap(({ value, count }) => [levelName(value), quiet(` ×${number(count)} `)])),
  ]);
  const note = quiet(`Records since this server loaded the version: ${number(rows)}. A PSI over 0.25 is a large shift.`);
  return [note, table(["Feature", "Unknown", "Missing", "PSI", "Top unknown"], cells), curlBox(asCurl(call))];
}

/** @type {(model: object) => HTMLElement} */
function versionsSection(model) {
  const base = `v1/models/${model.model}`;
  const list = outlet({ id: "versions" });
  const result = outlet();
  const draw = async () => {
    const call = { path: `${base}/versions` };
    const { versions, aliases } = await send(call);
    const rows = versions.reverse().map(({ version, created, rows }) => [
      element("a", { href: `#${model.model}@${version}` }, `@${version}`),
      Object.keys(aliases).filter((name) => aliases[name] === version).join(", "),
      number(rows),
      created,
    ]);
    return [table(["Version", "Aliases", "Rows", "Created"], rows), curlBox(asCurl(call))];
  };
  const alias = element("input", { id: "alias", required: true, placeholder: "prod" });
  const form = element("form", { className: "fields" }, labelled("Alias", alias), element("button", {}, `Point it at @${model.version}`));
  form.onsubmit = (event) => {
    event.preventDefault();
    result.show(async () => {
      const call = { method: "PUT", path: `${base}/aliases/${encodeURIComponent(alias.value)}`, body: `{"version": ${model.version}}` };
      await send(call);
      await list.show(draw);
      return [curlBox(asCurl(call))];
    });
  };
  list.show(draw);
  return section("Versions", list, form, result);
}

/** @type {(ref: string) => Promise<Node[]>} */
export async function modelPage(ref) {
  const model = await send({ path: `v1/models/${encodeURIComponent(ref)}` });
  const title = `${model.model}@${model.version}`;
  const path = `v1/models/${title}`;
  const target = model.target ? `${model.target.type} target ${model.target.column}` : "no target";
  const drift = outlet({ id: "drift" });
  const showDrift = () => drift.show(() => driftTable(path));
  const refresh = element("div", { className: "fields" }, element("button", { onclick: showDrift }, "Refresh"));
  showDrift();
  return [
    element("h1", {}, title),
    quiet(`${number(model.rows)} rows, ${target}, ${number(model.features.length)} features, ${number(model.columns.length)} outputs`),
    levelsSection(path, model),
    element("div", { className: "pair" }, trySection(path, model, showDrift), section("Drift", drift, refresh)),
    versionsSection(model),
  ];
}
