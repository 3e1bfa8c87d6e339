/** A script's own classes. One value stands for a class and all its objects, and holds all that any of them is given. */
import { endOfBody } from "./blocks.ts";
import { readExpression } from "./expressions.ts";
import { define } from "./functions.ts";
import type { Reader } from "./reader.ts";
import { either, UNKNOWN_VALUE, type Value } from "./values.ts";

/** The assignment may be in a branch or a callback, so the old value stays possible. */
export function setField({ fields, isInstance }: Value, key: string, value: Value): void {
  fields!.set(key, either([value, fields!.get(key) ?? (isInstance ? value : UNKNOWN_VALUE)]));
}

/** A method becomes a definition such as `Cleaner.run`. Anything but a method or a field is plain code. */
function readClassMember(reader: Reader, self: Value): void {
  const { position } = reader;
  const key = reader.takeName();
  if (!key) return void reader.position++;
  // A word such as `def` or `static`.
  if (reader.token()?.kind === "name" && key !== "class") return;
  if (define(reader, `${self.name}.${key}`, false, self)) return;
  if (reader.sees(0, ":")) reader.position = reader.find("=", "\n", ";");
  if (reader.accept("=")) return setField(self, key, readExpression(reader));
  reader.position = position;
  readExpression(reader);
}

/** Reads what follows the word `class`. */
export function readClass(reader: Reader): void {
  const name = reader.takeName();
  if (!name) return;
  // A class shares its parent's fields, since the parent's methods see what it sets.
  const fields = reader.variables.get(reader.token(1)?.text ?? "")?.fields ?? new Map<string, Value>();
  const self: Value = { ...UNKNOWN_VALUE, name, fields, isInstance: true };
  reader.variables.set(name, self);
  reader.position = reader.find(":", "{", "\n");
  const end = endOfBody(reader);
  while (reader.position < end) readClassMember(reader, self);
}

/** Without a constructor of its own, as in a dataclass, a keyword sets its field and any other argument may set any. */
export function setFields(self: Value, { items = [], fields = new Map<string, Value>() }: Value): void {
  for (const [key, value] of fields) setField(self, key, value);
  for (const key of self.fields!.keys()) for (const item of items) setField(self, key, item);
}
