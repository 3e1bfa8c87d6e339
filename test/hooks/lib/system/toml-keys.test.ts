import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { tomlKeys } from "../../../../hooks/lib/system/toml.ts";

test.for([
  '[project.scripts]\r\nserve = "a:b" # old = "c"\r\n"my-tool" = \'a:#\'\r\n\r\n[tool.ruff.lint] # rules\r\n',
  '[project]\nscripts.serve = "a:b"\nscripts."v1.0" = "a:c"\n[tool]\nblack.line-length = 99\nmypy = { strict = true }',
  '[project]\nscripts = { serve = "a:b", "two words" = "a:c" }\n  [ tool . "uv" ]\n[[tool.mypy.overrides]]\n',
  "[tool.tox]\nlegacy_tox_ini = \"\"\"\n[tool.black]\nx = 1\n\"\"\"\ntext = '''\n[project.scripts]\na = 1'''\n#[tool.ruff]",
  '[project]\ndependencies = [\n  "tool==1",\n  ["nested"],\n]\n[project.gui-scripts]\nwindow = "a:b"\n[tools.x]',
])("gives the keys that a parser finds in %j", (text) => {
  const { tool = {}, project = {} } = parse(text) as any;
  expect(tomlKeys(text, "tool")).toEqual(Object.keys(tool));
  expect(tomlKeys(text, "project.scripts")).toEqual(Object.keys(project.scripts ?? {}));
});
