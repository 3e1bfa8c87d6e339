/** `hookpack/checks`: how to declare a check. The engine of each stock check is below it, such as `hookpack/checks/lint`. */
export { runUserCommand } from "../system/user-command.ts";
export { type Check, type CheckRun, defineCheck, type Report } from "./check.ts";
export type { Finding } from "./findings.ts";
export { markReported } from "./reporter.ts";
export { withSessionEnvironment } from "./session-environment.ts";
export type { Silencer } from "./silencers.ts";
export { installsIn, leavesToolsCold } from "./warming.ts";
export { serviceOf } from "./worker/client.ts";
export { workerCommands } from "./worker/service.ts";
