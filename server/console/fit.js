// The page that fits a CSV: choose a file, see the suggestions, adjust them, fit.
import { asCurl, send, withQuery } from "./api.js";
import { curlBox, element, labelled, outlet, section, select, table } from "./dom.js";

const CHARSETS = ["utf-8", "shift_jis", "euc-kr", "windows-1252", "gb18030", "utf-16"];
const LEAVE_OUT = "leave out";

/** Only to complete names as they are typed: the server reads the file. @type {(file: File, charset: string) => Promise<string[]>} */
async function headerNames(file, charset) {
  const start = new TextDecoder(charset).decode(await file.slice(0, 65536).arrayBuffer());
  return start.split(/[\r\n]/)[0].split(/[,;\t]/).map((name) => name.replaceAll('"', "").trim());
}

/**
 * One column's row of controls.
 * @type {(column: string, reason: string, suggested: object[], encoders: string[]) => {cells: Array, features: () => object[], isAdjusted: () => boolean}}
 */
function columnChoice(column, reason, suggested, encoders) {
  const summary = suggested.map((feature) => (feature.cross ? "cross" : feature.encoder)).join(" + ") || LEAVE_OUT;
  const choices = [...encoders, LEAVE_OUT];
  const encoder = select({ ariaLabel: `Encoder for ${column}` }, ["", ...choices], [`${summary} (suggested)`, ...choices]);
  const options = element("input", { ariaLabel: `Options for ${column}`, placeholder: '{"min_count": 10}' });
  const features = () => {
    if (encoder.value === LEAVE_OUT) return [];
    const chosen = encoder.value ? [{ column, encoder: encoder.value }] : suggested;
    try {
      return chosen.map((feature) => ({ ...feature, ...JSON.parse(options.value || "{}") }));
    } catch {
      throw new Error(`The options for ${column} must be a JSON object.`);
    }
  };
  return { cells: [column, encoder, options, reason], features, isAdjusted: () => encoder.value + options.value !== "" };
}

/** @type {(upload: object, settings: object, choices: object[], onFitted: (ref: string) => void) => HTMLElement} */
function fitForm(upload, settings, choices, onFitted) {
  const fileStem = upload.body.name.replace(/\.[^.]*$/, "").replace(/[^\w.-]+/g, "-").replace(/^[._-]+/, "");
  const name = element("input", { id: "name", required: true, value: fileStem.slice(0, 64) || "model" });
  const newVersion = element("input", { type: "checkbox" });
  const curl = outlet();
  const result = outlet();
  const call = () => {
    // Left as suggested, the features need not be sent, which keeps a wide table's query short.
    const isAdjusted = choices.some((choice) => choice.isAdjusted());
    const features = isAdjusted && JSON.stringify(choices.flatMap((choice) => choice.features()));
    const query = { ...settings, features, new_version: newVersion.checked };
    return { ...upload, path: withQuery(`v1/models/${encodeURIComponent(name.value)}/fit`, query) };
  };
  const controls = [labelled("Model name", name), labelled("New version if it exists", newVersion)];
  const form = element(
    "form",
    { id: "choices" },
    table(["Column", "Encoder", "Options", "Why"], choices.map((choice) => choice.cells)),
    element("div", { className: "fields" }, ...controls, element("button", { id: "fit", className: "primary" }, "Fit")),
    result,
    curl,
  );
  form.oninput = () => curl.show(async () => [curlBox(asCurl(call()))]);
  form.onsubmit = (event) => {
    event.preventDefault();
    result.show(async () => {
      const fitted = await send(call());
      onFitted(`${fitted.model}@${fitted.version}`);
      return [];
    });
  };
  form.oninput();
  return form;
}

/** @type {(file: HTMLInputElement) => HTMLElement} */
function dropZone(file) {
  const zone = element("div", { className: "drop" }, labelled("Drop a CSV file here, or choose one", file));
  zone.ondragover = zone.ondragleave = zone.ondrop = (event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type !== "drop") return;
    file.files = event.dataTransfer.files;
    file.dispatchEvent(new Event("change", { bubbles: true }));
  };
  return zone;
}

/** @type {(onFitted: (ref: string) => void) => Promise<Node[]>} */
export async function fitPage(onFitted) {
  const encoders = (await send({ path: "v1/encoders" })).encoders.map((encoder) => encoder.name);
  const file = element("input", { id: "file", type: "file" });
  const columns = element("datalist", { id: "columns" });
  const progress = element("progress", { ariaLabel: "Upload", hidden: true });
  const suggestions = outlet();
  const charset = select({}, CHARSETS);
  const target = element("input", { id: "target", name: "target" });
  target.setAttribute("list", "columns");
  const fields = [
    labelled("Target column", target),
    labelled("Target type", select({ name: "target_type" }, ["", "binary", "continuous", "multiclass"])),
    labelled("Learner", select({ name: "learner" }, ["", "linear", "tree"])),
    labelled("Codes (a,b or *)", element("input", { name: "categorical", size: 10 })),
    labelled("Ignore (a,b)", element("input", { name: "ignore", size: 10 })),
    labelled("Missing values", element("input", { name: "missing_values", size: 8 })),
    labelled("Decimal mark", select({ name: "decimal" }, ["", "point", "comma"])),
    labelled("Text encoding", charset),
  ];
  const form = element("form", {}, dropZone(file), element("div", { className: "fields" }, ...fields), columns);

  const suggest = async () => {
    const settings = Object.fromEntries(new FormData(form));
    const onProgress = (share) => Object.assign(progress, { value: share, hidden: false });
    const upload = { body: file.files[0], type: `text/csv; charset=${charset.value}`, onProgress };
    const names = await headerNames(upload.body, charset.value);
    columns.replaceChildren(...names.map((value) => element("option", { value })));
    const call = { ...upload, path: withQuery("v1/suggest", settings) };
    const { features, reasons } = await send(call);
    const choices = reasons.map(({ column, reason }) =>
      columnChoice(column, reason, features.filter((feature) => (feature.column ?? feature.cross[0]) === column), encoders),
    );
    return [curlBox(asCurl(call)), section("Suggestions", fitForm(upload, settings, choices, onFitted))];
  };
  form.onchange = () => file.files.length > 0 && suggestions.show(suggest);
  form.onsubmit = (event) => event.preventDefault();
  return [element("h1", {}, "Fit a CSV"), element("section", {}, form), progress, suggestions];
}
