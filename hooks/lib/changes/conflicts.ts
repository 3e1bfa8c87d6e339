/** Git's conflict markers in a text. */

/** The line between the sides is left out, since `=======` also underlines a heading. */
export const hasConflict = (text = ""): boolean => /^\uFEFF?(?:<{7,}|>{7,}) \S/m.test(text);
