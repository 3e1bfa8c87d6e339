import { expect, test } from "vitest";
import { otherConfigsAbove } from "../../../hooks/lib/checks/types/configs.ts";

test("the configs above thousands of files come deepest first, from one listing of each folder", () => {
  const listed = [];
  const view: any = {
    list(folder) {
      listed.push(folder);
      return { files: ["a.ts", "tsconfig.base.json", "tsconfig.test.json"], directories: [] };
    },
  };
  const paths = ["/p/a.ts", ...Array.from({ length: 3000 }, (_, n) => `/p/src/data/${n}.ts`)];
  const folders = ["/p/src/data", "/p/src", "/p"];
  expect(otherConfigsAbove(view, "/p", paths)).toEqual(folders.map((each) => `${each}/tsconfig.test.json`));
  expect(listed).toEqual(folders);
});
