// The list of models, and which page the address means: #name@3 is a version, and no fragment is the fit page.
import { send } from "./api.js";
import { element, outlet, quiet } from "./dom.js";
import { fitPage } from "./fit.js";
import { modelPage } from "./model.js";

const main = document.querySelector("main");
const page = main.appendChild(outlet());

/** @type {(current: string) => Promise<void>} */
async function listModels(current) {
  const { models } = await send({ path: "v1/models" });
  const items = models.map(({ name, version }) => {
    const link = element("a", { href: `#${name}`, ariaCurrent: name === current ? "page" : null }, name);
    return element("li", {}, link, " ", quiet(version ? `@${version}` : "damaged"));
  });
  document.getElementById("models").replaceChildren(...items);
}

function navigate() {
  const ref = location.hash.slice(1);
  return page.show(async () => {
    await listModels(ref.split("@")[0]);
    return ref ? modelPage(ref) : fitPage((fitted) => (location.hash = fitted));
  });
}

addEventListener("hashchange", () => navigate().then(() => main.focus()));
navigate();
