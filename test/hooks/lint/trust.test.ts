import { expect, test } from "vitest";
import { type Layer, resolveOptions } from "../../../hooks/lib/runtime/options.ts";
import lint from "../../../hooks/lint.ts";

test.for([true, false])("under the person's install, fixes are off if either side says so: %s", (fix) => {
  const layers: Layer[] = [
    { scope: "user", file: "u", sections: { lint: { fix } } },
    { scope: "project", file: "p", committedIn: "/p", sections: { lint: { fix: !fix } } },
  ];
  expect(resolveOptions(lint, layers, true).options.fix).toBe(false);
});
