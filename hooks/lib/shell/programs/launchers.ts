/** The less common tools that start a command, or that do what a better known one does. */
import type { Handler, Handlers } from "../handler.ts";
import { request } from "./requests.ts";

/** Each of `options` holds a command line. So does each operand, if `operands` is set. */
function runsText(options: string, operands = false): Handler {
  return (call) => {
    const args = call.parse(options);
    for (const text of [...args.values(options), ...(operands ? args.operands : [])]) call.script(text);
  };
}

const osascript: Handler = (call) => {
  const source = call.parse("-e").values("-e").join("\n") || call.input() || "";
  for (const [, text] of source.matchAll(/\bdo shell script "((?:[^"\\]|\\.)*)"/g))
    call.script(text!.replace(/\\(.)/g, "$1"));
};

export default {
  hyperfine: runsText("-p --prepare -s --setup -c --cleanup", true),
  nodemon: runsText("-x --exec"),
  "at batch": (call) => call.script(call.input() ?? "", { stdin: { text: "" } }),
  osascript,
  "http https xh"(call) {
    const [method, url] = call.parse("-a --auth -A --auth-type").operands;
    if (url) request(call, method!, [url.replace(/^:/, "localhost:")], call.args.join(" "));
  },
  gio(call) {
    if (call.args[0] === "remove") call.run(["rm", ...call.args.slice(1)]);
  },
} satisfies Handlers;
