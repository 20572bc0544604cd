// Building the page. Text only ever goes in as text nodes, so no value can become markup.

/**
 * @param {string} tag
 * @param {object} properties
 * @param {...(Node|string|number)} children
 * @returns {HTMLElement}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(text: string, control: HTMLElement) => HTMLElement} */
export const labelled = (text, control) => element("label", {}, text, control);

/** @type {(text: string) => HTMLElement} */
export const quiet = (text) => element("span", { className: "quiet" }, text);

/** @type {(title: string, ...children: Node[]) => HTMLElement} */
export const section = (title, ...children) => element("section", {}, element("h2", {}, title), ...children);

/** @type {(properties: object, values: string[], labels?: string[]) => HTMLSelectElement} */
export const select = (properties, values, labels = values) =>
  element("select", properties, ...values.map((value, i) => element("option", { value }, labels[i])));

/** @type {(value: ?number) => string} */
export const number = (value) =>
  value === null ? "–" : value.toLocaleString("en", Number.isInteger(value) ? {} : { maximumSignificantDigits: 4 });

/** @type {(headings: string[], rows: Array<Array<Node|string|number>>) => HTMLElement} */
export function table(headings, rows) {
  const row = (tag, cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const head = element("thead", {}, row("th", headings));
  const body = element("tbody", {}, ...rows.map((cells) => row("td", cells)));
  return element("div", { className: "scroll" }, element("table", {}, head, body));
}

/**
 * Bars from zero, to either side, each with its number.
 * @type {(values: number[], className?: string) => HTMLElement[]}
 */
export function bars(values, className = "") {
  const low = Math.min(0, ...values);
  const span = Math.max(0, ...values) - low || 1;
  return values.map((value) => {
    const bar = element("i");
    bar.style.marginLeft = `${((Math.min(value, 0) - low) / span) * 100}%`;
    bar.style.width = `${(Math.abs(value) / span) * 100}%`;
    const parts = [element("span", {}, number(value)), element("span", {}, bar)];
    return element("div", { className: `bar ${className}` }, ...parts);
  });
}

/** @type {(command: string) => HTMLElement} */
export function curlBox(command) {
  const text = element("pre", {}, command);
  const copy = element("button", { type: "button" }, "Copy");
  copy.onclick = async () => {
    getSelection().selectAllChildren(text);
    // Browsers offer the clipboard only on HTTPS and localhost.
    const copied = await navigator.clipboard?.writeText(command).then(() => true, () => false);
    copy.textContent = copied ? "Copied" : "Selected: press Ctrl+C";
  };
  return element("details", {}, element("summary", {}, "As curl"), text, copy);
}

/**
 * A place that shows what the latest piece of work gave, or its error.
 * @returns {HTMLElement & {show: (work: () => Promise<Node[]>) => Promise<void>}}
 */
export function outlet(properties = {}) {
  const place = element("div", properties);
  let latest = 0;
  place.show = async (work) => {
    const turn = ++latest;
    const children = await work().catch((error) => [element("p", { className: "problem", role: "alert" }, error.message)]);
    if (turn === latest) place.replaceChildren(...children);
  };
  return place;
}
