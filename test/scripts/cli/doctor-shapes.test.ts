import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonSource } from "../../../scripts/cli/client/sources.ts";
import { sourceFindings } from "../../../scripts/cli/doctor/structure.ts";
import { parseJson } from "../../../scripts/cli/json/document.ts";
import { draftOf } from "../../../scripts/cli/json/splice.ts";

const some = (words) => fc.constantFrom(...words.split(" "));
const anything = fc.oneof(some("Bash bash command http * ( ls Bash(a) 5000"), fc.jsonValue({ maxDepth: 2 }));
const mostly = (usual) => fc.oneof({ arbitrary: usual, weight: 4 }, anything);
const listOf = (item) => fc.oneof({ arbitrary: fc.array(item, { maxLength: 2 }), weight: 3 }, item);
const keyed = (keys, value) => fc.dictionary(some(keys), value, { maxKeys: 3 });
const joined = (...parts) => fc.tuple(...parts).map((each) => Object.assign({}, ...each));

const fields = keyed("matcher if timeout args url prompt once async type command", anything);
const entry = mostly(joined(fc.constant({ type: "command", command: "ls" }), fields));
const groups = listOf(mostly(joined(fields, fc.record({ hooks: listOf(entry) }, { requiredKeys: [] }))));
const events = keyed("PreToolUse preToolUse Stop stop SessionStart constructor", groups);
const settings = joined(fc.record({ hooks: mostly(events) }), keyed("Stop env permissions", groups));

test("settings of any shape are examined, and each mend offered can be made", () => {
  const property = fc.property(settings, (value) => {
    const document = parseJson("settings.json", JSON.stringify(value, null, 1));
    for (const { line, mend } of sourceFindings(jsonSource("project", document))) {
      expect(line).toBeLessThanOrEqual(document.text!.split("\n").length);
      expect(mend?.(draftOf(document)).text).not.toBe(document.text);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});
