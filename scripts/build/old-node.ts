/** An old Node fails on new syntax before it runs a line, so each file that starts a process checks first. */

/** The exit code by which the launcher knows to try another Node. */
export const OLD_NODE_EXIT = 78;

/** The syntax for a file that holds the check. Node 12 reads it. */
export const OLD_SYNTAX = "es2019";

/** Node 18 is not supported, but most hooks run on it, and refusing it would stop every call. */
export const NODE_CHECK = `if (parseInt(process.versions.node, 10) < 18) {
	console.error("hookpack needs Node 20 or later, and this is " + process.versions.node + ".");
	process.exit(${OLD_NODE_EXIT});
}
`;
