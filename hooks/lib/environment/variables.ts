/** The variables among `values`, each marked as a secret or not. */
export async function variablesOf(
  values: Record<string, string>,
): Promise<{ name: string; value: string; isSecret: boolean }[]> {
  if (Object.keys(values).length === 0) return [];
  const { looksRandom } = await import("../secrets/values.ts");
  const { isSecretVariable } = await import("../secrets/variables.ts");
  // The last line of an unquoted key, such as `dGhl…Zm94==`, parses as a name, and the model is told names.
  const isPartOfKey = (name: string, value: string): boolean =>
    name.length > 128 || (/^=?$/.test(value) && /[a-z]/.test(name) && looksRandom(name, 12));
  return Object.entries(values)
    .filter(([name, value]) => !isPartOfKey(name, value))
    .map(([name, value]) => ({ name, value, isSecret: isSecretVariable(name, value) }));
}
