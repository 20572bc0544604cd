// Calls to the server, and the same calls as curl commands.

/** @typedef {{path: string, method?: string, body?: string|File, type?: string, onProgress?: (share: number) => void}} Call */

let key = sessionStorage.getItem("key") ?? "";
let asking = null;

/** Calls that are refused together share one dialog. @returns {Promise<boolean>} whether a key was given */
function askForKey() {
  const dialog = document.querySelector("dialog");
  const input = document.getElementById("key");
  document.getElementById("key-problem").textContent = key ? "That key was refused." : "";
  asking ??= new Promise((resolve) => {
    input.value = "";
    dialog.onclose = () => {
      if (input.value) sessionStorage.setItem("key", (key = input.value.replace(/[^ -~]/g, "?")));
      asking = null;
      resolve(input.value !== "");
    };
    dialog.showModal();
  });
  return asking;
}

/** @type {(call: Call) => string} */
const methodOf = (call) => call.method ?? (call.body === undefined ? "GET" : "POST");

/** fetch cannot report an upload's progress. @type {(call: Call) => Promise<XMLHttpRequest>} */
const sendOnce = (call) =>
  new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(methodOf(call), call.path);
    request.responseType = "json";
    if (key) request.setRequestHeader("Authorization", `Bearer ${key}`);
    if (call.type) request.setRequestHeader("Content-Type", call.type);
    request.upload.onprogress = (event) => call.onProgress?.(event.loaded / event.total);
    request.onload = () => resolve(request);
    request.onerror = () => reject(new Error("The server cannot be reached."));
    request.send(call.body);
  });

/** @type {(call: Call) => Promise<any>} */
export async function send(call) {
  const sentKey = key;
  const { status, response } = await sendOnce(call);
  if (status === 401 && (key !== sentKey || (await askForKey()))) return send(call);
  if (status >= 300) throw new Error(response?.error ?? `The server answered ${status}.`);
  return response;
}

/** @type {(text: string) => string} */
const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** The key stays out of the command. @type {(call: Call) => string} */
export function asCurl(call) {
  const words = ["curl", quoted(new URL(call.path, document.baseURI).href)];
  if (call.method) words.push("-X", call.method);
  if (key) words.push('-H "Authorization: Bearer $CATENC_API_KEY"');
  if (call.type) words.push("-H", quoted(`Content-Type: ${call.type}`));
  if (call.body instanceof File) words.push("--data-binary", quoted(`@./${call.body.name}`));
  else if (call.body) words.push("--data-raw", quoted(call.body));
  return words.join(" ");
}

/** Leaves out empty values. @type {(path: string, values: Object<string, string|number|boolean>) => string} */
export function withQuery(path, values) {
  const query = new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();
  return query ? `${path}?${query}` : path;
}
