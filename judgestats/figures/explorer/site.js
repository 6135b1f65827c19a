// Brings each explorer on a static page to life.
const MAX_COUNT = 1e15;
const labelOf = (input) => input.parentElement.firstChild.textContent;

function startExplorer(root) {
  const declaration = JSON.parse(root.querySelector("script").textContent);
  const compute = compileProgram(declaration);
  const show = mountDrawing(root, declaration.specs);
  const controls = declaration.controls.map((control) => {
    const input = root.querySelector(`[name="${control.name}"]`);
    return { ...control, input, opening: input.value };
  });
  const inputOf = (name) => controls.find((control) => control.name === name).input;
  const notice = root.querySelector(".judgestats-notice");

  // A control's value as a link holds it, or undefined if it has no valid one.
  function read({ input, values, percent, optional, includes }) {
    if (values) return values[input.value];
    if (optional && !input.value && !input.validity.badInput) return "";
    const typed = input.valueAsNumber;
    if (percent) return typed >= 0 && typed <= 100 ? typed : undefined;
    if (!(Number.isInteger(typed) && typed >= 0 && typed <= MAX_COUNT)) return undefined;
    return includes ? typed - (inputOf(includes).valueAsNumber || 0) : typed;
  }

  function write(linked) {
    for (const { name, input, values, includes } of controls) {
      if (!(name in linked)) continue;
      const value = linked[name];
      if (values) input.value = values.map(String).indexOf(String(value));
      else if (!includes || value === "") input.value = value;
      else input.value = value >= 0 ? Number(value) + (Number(linked[includes]) || 0) : "";
    }
  }

  // A link that has lost its end must not be filled out with the example's numbers.
  function followAddress() {
    const linked = Object.fromEntries(new URLSearchParams(location.search));
    const shared = "v" in linked || controls.some(({ name }) => name in linked);
    const whole = "v" in linked ? "end" in linked : controls.every(({ name, optional }) => optional || name in linked);
    // The cut may lie inside the last value that is left.
    if (!whole) delete linked[Object.keys(linked).at(-1)];
    for (const { input, values, opening } of controls) input.value = shared && !values ? "" : opening;
    write(linked);
    const lost = controls.filter(({ name, input, optional }) =>
      optional ? linked[name] && !input.value : !(name in linked),
    );
    const names = lost.map(({ input }) => `“${labelOf(input)}”`).join(", ");
    notice.textContent = shared && names ? `This link is damaged or cut short: it lacks ${names}. Check every box.` : "";
    return update();
  }

  function update() {
    const [settings, query] = [{}, new URLSearchParams()];
    let problem;
    for (const control of controls) {
      const { name, input, texts, percent, includes, complaint, shortfall } = control;
      const value = read(control);
      let fault = includes && value < 0 ? shortfall : undefined;
      if (value === undefined) fault = complaint ?? `Choose an answer for “${labelOf(input)}”.`;
      problem ??= fault;
      settings[name] = percent ? parseFloat(value) / 100 : value;
      query.set(name, value ?? "");
      if (input.type === "button" || input.type === "range") {
        input.previousSibling.textContent = texts[input.value];
      } else input.setAttribute("aria-invalid", Boolean(fault));
      if (input.type === "range") input.setAttribute("aria-valuetext", texts[input.value]);
    }
    // A link that ended on a number could lose digits unnoticed. So its start promises an end mark.
    const address = controls.at(-1)?.values ? `${query}` : `v=2&${query}&end=1`;
    const scene = problem ? { problem } : compute(settings);
    for (const link of root.querySelectorAll("a")) link.search = address;
    root.toggleAttribute("data-unanswered", Boolean(scene.unanswered));
    root.judgestats = { settings, scene, query: address };
    return (root.judgestats.drawn = show(scene));
  }

  function changed() {
    update();
    if (!declaration.shareable) return;
    notice.textContent = "";
    history.replaceState(null, "", `?${root.judgestats.query}${location.hash}`);
  }

  async function copy(button, text) {
    const label = (button.dataset.label ??= button.textContent);
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      button.textContent = "This browser blocks copying: select the text instead";
    }
    setTimeout(() => (button.textContent = label), 2500);
  }

  root.addEventListener("input", changed);
  root.addEventListener("change", changed);
  root.addEventListener("click", ({ target }) => {
    const { action } = target.dataset;
    if (action === "preset") write(declaration.presets[target.textContent]);
    if (action === "sample") target.value = (Number(target.value) + 1) % target.dataset.samples;
    if (action) changed();
    if (action === "link") copy(target, location.href);
    if (action === "sentence") copy(target, root.querySelector(".judgestats-sentence").textContent);
  });
  // The wheel would change the number in a box that has the focus, unnoticed.
  root.addEventListener("wheel", ({ target }) => target.type === "number" && target.blur());
  for (const element of root.querySelectorAll("[disabled]")) element.disabled = false;
  if (!declaration.shareable) return update();
  // Back and Forward restore a form's old entries after this event, so it waits for that.
  addEventListener("popstate", () => setTimeout(followAddress));
  return followAddress();
}

// One at a time, so that the first is usable before the last is built.
async function startExplorers() {
  for (const root of document.querySelectorAll(".judgestats-explorer")) {
    await startExplorer(root);
    await new Promise((resolve) => setTimeout(resolve));
  }
}

if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", startExplorers);
else startExplorers();
