import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { examine } from "./doctor/diagnose.ts";
import { mendingChanges, mendSettings } from "./doctor/mend.ts";
import { reportOf, reportText } from "./doctor/report.ts";

export async function doctor(call: Call): Promise<number> {
  const { project, flags, print } = call;
  if (flags.fix) await mendSettings(call, flags.json ? console.error : print);
  const examination = await examine(project, flags.managed as string | undefined);
  const mendable = examination.findings.length > 0 ? mendingChanges(project).map(({ path }) => path) : [];
  const report = reportOf(examination, project, mendable);
  print(flags.json ? JSON.stringify(report, null, 2) : reportText(report));
  return report.ok ? 0 : 1;
}
