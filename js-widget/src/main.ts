// The script's entry: publishes window.Paragate and mounts from the tag's own attributes.

import { FormWidget } from "./form-widget";
import { identify } from "./identity";
import { resumeDeliveries } from "./net/outbox";
import { forgetOld } from "./storage";
import type { Options, Paragate } from "./widget.d";

const script = document.currentScript as HTMLScriptElement | null;
const ownServer = new URL(".", script?.src || location.href).href;

function createApi(): Paragate {
  let current: FormWidget | undefined;
  return {
    get widget() {
      return current?.destroyed ? undefined : current;
    },
    mount(options = {}) {
      const identity = identify(options, ownServer);
      const root = options.root ?? document;
      if (current?.serves(identity, root)) {
        current.refresh();
      } else {
        current?.destroy();
        current = new FormWidget(identity, root, options);
      }
      return current;
    },
  };
}

function mountFromTag(tag: DOMStringMap): void {
  const { manual, preview, wording, deal: _, ...named } = tag;
  const options: Options = { ...named, manual: manual !== undefined };
  if (preview !== undefined) options.preview = preview !== "false";
  try {
    options.wording = JSON.parse(wording ?? "{}");
  } catch {
    console.error("Paragate: data-wording is not JSON");
  }
  window.Paragate.mount(options);
}

// Some hosts run the tag again for each task. An element with this id also shows up on window.
if (!window.Paragate?.mount) {
  window.Paragate = createApi();
  forgetOld();
  resumeDeliveries();
}
if (script?.dataset.project || script?.dataset.token) mountFromTag(script.dataset);
