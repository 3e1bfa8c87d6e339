/** One working day, the same in every project. Each step states all that the hooks may say to it. */
import type { Project } from "./project.ts";
import {
  bash,
  call,
  delegate,
  failing,
  fileTools,
  glob,
  grep,
  refused,
  sentBack,
  type Step,
  together,
  told,
  type Turn,
} from "../steps.ts";

export const TOKEN = ["ghp", "Zq7Lm2Xv9Rt4Bn8Kc3Wd6Hy1Fs5Jp0GaUe2T"].join("_");

const PAGE_HEAD =
  "---\nname: Prices\ndescription: How prices are kept.\ntype: overview\nscene: team\n---\n\n";

/** The committed files, as text. */
export function startingFiles(project: Project): Record<string, string> {
  const { library, app, language, testFile } = project;
  const { extension, define, use, test } = language;
  const files = {
    ...project.files,
    // Every answer is waited for, so that a busy machine brings the same messages.
    ".claude/hookpack.json": { typecheck: { budgetMs: 60_000 }, lint: { budgetMs: 60_000 } },
    ".env.example": "SHOP_CURRENCY=\nGITHUB_TOKEN=\n",
    [`${library.folder}/price.${extension}`]: define("taxed", "cents + 20"),
    [`${app.folder}/cart.${extension}`]:
      use("taxed", library.module("price")) + define("total", "taxed(cents) + 5"),
    [`${app.folder}/legacy.${extension}`]: project.legacy,
    [testFile("cart")]: test("total", app.module("cart"), 125),
  };
  const asText = (content: string | object): string =>
    typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`;
  return Object.fromEntries(Object.entries(files).map(([file, content]) => [file, asText(content)]));
}

export function workingDay(project: Project, root: string): Turn[] {
  const { library, app, language, testFile, commands } = project;
  const { extension, define, use, test, comment, lapse, unknownName, unusedName } = language;
  const { read, write, edit, replaceAll } = fileTools(root);
  const inWorktree = fileTools(`${root}/.claude/worktrees/fix`);
  const inApp = (name: string): string => `${app.folder}/${name}.${extension}`;
  const [price, cart, legacy] = [`${library.folder}/price.${extension}`, inApp("cart"), inApp("legacy")];
  const [coupon, shipping, gift] = [inApp("coupon"), inApp("shipping"), inApp("gift")];
  const page = ".llmwiki/wiki/team/overviews/prices.md";
  const finding = (file: string, code: string): RegExp => new RegExp(`1 new .*\n${file}:\\S+ \\S*${code}`);
  const commit = (message: string): Step =>
    bash(`git add -A && git commit -q -m "$(cat <<'END'\n${message}\nEND\n)"`);

  return [
    {
      prompt: "How are prices worked out?",
      person: `printf 'SHOP_CURRENCY=EUR\\nGITHUB_TOKEN=${TOKEN}\\n' > .env`,
      start: "startup",
      steps: [
        bash("git status --short && git log --oneline -5"),
        together(read(project.manifest), read("README.md"), glob(`**/*.${extension}`)),
        grep("taxed"),
        together(read(price), read(cart), read(testFile("cart"))),
        bash(`ls -la && grep -rn "total" ${app.folder} | head -20`),
        refused(/secret-guard.*\.env/, read(".env")),
        bash("cat .env.example && cut -d= -f1 .env"),
        bash(commands.install),
        bash(commands.test),
      ],
    },
    {
      prompt: "Add coupons.",
      steps: [
        bash("git switch -c coupons"),
        write(coupon, define("reduced", "cents - 10")),
        write(testFile("coupon"), test("reduced", app.module("coupon"), 90)),
        told(finding(cart, unknownName), edit(cart, "taxed(cents)", "taxed(reduced(cents))")),
        edit(testFile("cart"), "125", "115"),
        write(
          cart,
          use("taxed", library.module("price")) +
            use("reduced", app.module("coupon")) +
            define("total", "taxed(reduced(cents)) + 5"),
        ),
        told(finding(coupon, lapse.rule), edit(coupon, "return", `${lapse.code} return`)),
        bash(`cat ${coupon}`),
        write(coupon, define("reduced", "cents-10")),
        failing(edit(coupon, "text that is not there", "")),
        bash(commands.test),
        bash(`${commands.lint} 2>&1 | tail -20`),
        bash("git diff --stat"),
        commit("Add coupons"),
      ],
    },
    {
      prompt: "Finish the stock display.",
      steps: [
        ...project.speciality(fileTools(root)),
        bash(commands.build),
        bash(commands.clean),
        commit("Show the stock"),
      ],
    },
    {
      prompt: "Rename taxed to gross, and tidy the legacy code. I have a draft of my own open.",
      person: `echo 'draft(' > ${inApp("draft")} && echo 'Ask about VAT' > ideas.txt`,
      steps: [
        bash(`grep -rnw taxed --include='*.${extension}' ${library.folder} ${app.folder}`),
        together(replaceAll(price, "taxed", "gross"), replaceAll(cart, "taxed", "gross")),
        read(legacy),
        edit(legacy, "cents + 1", "cents   + 2"),
        bash(`git mv ${legacy} ${inApp("archive")}`),
        read(inApp("archive")),
        edit(inApp("archive"), "rounded", "padded"),
        bash(`sed -i.bak 's/reduced/lowered/g' ${coupon} ${cart} ${testFile("coupon")}`),
        bash(`rm ${coupon}.bak ${cart}.bak ${testFile("coupon")}.bak`),
        refused(/shell-guard.*2 untracked files/, bash("git clean -fd")),
        bash("git commit -qam 'Rename the price functions'"),
      ],
    },
    {
      prompt: "Why is the total off by one?",
      person: `rm ${inApp("draft")} ideas.txt`,
      steps: [
        told(language.looseFile, write(`scratch.${extension}`, define("probe", "cents * 3"))),
        edit(`scratch.${extension}`, "* 3", "* 4"),
        bash(`mkdir -p tmp && (${commands.test}) > tmp/out.txt 2>&1; tail -5 tmp/out.txt`),
        bash(`rm -rf tmp scratch.${extension}`),
        read(price),
        edit(price, "+ 20", "+ 21"),
        sentBack(/test-gate.*Tests fail/),
        failing(bash(commands.test)),
        bash("git stash"),
        bash(commands.test),
        bash("git stash pop"),
        bash(`git checkout -- ${price}`),
      ],
    },
    {
      prompt: "Add shipping. Have a helper do gift wrap.",
      start: "compact",
      steps: [
        write(shipping, use("gross", library.module("price")) + define("shipped", "cents + 300")),
        sentBack(finding(shipping, unusedName)),
        edit(shipping, "cents + 300", "gross(cents) + 300"),
        delegate("Write the gift wrap.", [
          together(glob(`${app.folder}/*`), read(shipping)),
          bash(`cat > ${gift} <<'END'\n${define("wrapped", "cents + paper")}END`),
          sentBack(finding(gift, unknownName)),
          read(gift),
          edit(gift, "paper", "50"),
          write(testFile("gift"), test("wrapped", app.module("gift"), 150)),
        ]),
        read(project.lockfile),
        refused(/protect-files/, write(project.lockfile, "{}\n")),
        refused(/secret-guard/, edit(shipping, "+ 300", `+ 300 ${comment} ${TOKEN}`)),
        write("docs/shipping.md", "Shipping\n===\n* costs 300\n"),
        refused(/protect-files/, bash("git commit --no-verify -am Shipping")),
        commit("Add shipping and gift wrap"),
      ],
    },
    {
      prompt: "Main has moved. Merge it, and make the urgent fix in a worktree.",
      person: `git switch -q main && cp ${legacy} ${inApp("imported")} && git add -A && git commit -qm Import && git switch -q coupons`,
      start: "resume",
      steps: [
        bash("git switch main && git log --oneline -3"),
        bash("git merge --no-edit coupons && git branch -d coupons"),
        call("EnterWorktree", { name: "fix" }),
        bash(commands.install),
        inWorktree.read(gift),
        told(finding(gift, unknownName), inWorktree.edit(gift, "+ 50", "+ ribbon")),
        inWorktree.edit(gift, "+ ribbon", "+ 25+25"),
        bash(`git commit -qm 'Split the cost of wrapping' ${gift}`),
        call("ExitWorktree", { action: "keep" }),
        bash("git merge --no-edit worktree-fix"),
        bash(`cd ${app.folder} && ls`),
        bash(`cd ${root} && git status --short`),
      ],
    },
    {
      prompt: "Raise the shipping cost. I have changed the cart.",
      person: `echo '${comment} Check the rounding.' >> ${cart}`,
      start: "startup",
      folder: app.folder,
      steps: [
        together(read(shipping), read(cart)),
        told(finding(shipping, unknownName), edit(shipping, "300", "postage")),
        edit(shipping, "postage", "350"),
        edit(cart, "+ 5", "+ 2+3"),
        refused(/shell-guard.*cart/, bash(`git checkout -- cart.${extension}`)),
        bash("git diff"),
        commit("Raise the shipping cost"),
      ],
    },
    {
      prompt: "Write down what we decided, and check everything.",
      start: "startup",
      steps: [
        read("README.md"),
        write("README.md", "# Shop\nPrices are in cents.\n\n|a|b|\n|-|-|\n|1|2|\n"),
        write(page, `${PAGE_HEAD}Prices are in cents. See [[Rounding]].\n`),
        sentBack(/\[wiki\][^]*Rounding/),
        edit(page, " See [[Rounding]].", ""),
        bash(commands.format),
        bash(commands.build),
        bash(commands.test),
        commit("Describe the prices"),
        bash("git status --short && git log --oneline | head"),
      ],
    },
  ];
}
