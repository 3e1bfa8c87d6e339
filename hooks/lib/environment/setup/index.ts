/** `hookpack/environment/setup`: what a checkout lacks, and the background job that brings it. */
export { comingPath } from "../coming-path.ts";
export { addToShellPath } from "../shell-script.ts";
export { copyIntoWorktree } from "./copy.ts";
export { jobOf, startJob, workCommand } from "./job.ts";
export { pinnedNode } from "./pinned-node.ts";
export { dueSteps, type Step } from "./steps.ts";
