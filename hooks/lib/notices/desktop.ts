/** node-notifier's programs for macOS and Windows do not fit in a script, so there the system's own are used. */
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { findProgram } from "../system/find-program.ts";
import { onPath } from "../system/run-program.ts";
import { escapeMarkup, type Notice } from "./notice.ts";

const APPLESCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run";
/** Windows shows toasts only for an application that it knows, such as PowerShell itself. */
const POWERSHELL_ID = String.raw`{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe`;
const LINUX_SOUND = "/usr/share/sounds/freedesktop/stereo/complete.oga";
const ZERO_WIDTH_SPACE = "\u200B";

function isWindowsHost(): boolean {
  return process.platform === "win32" || !!(process.env.WSL_DISTRO_NAME && findProgram("powershell.exe"));
}

/** `ready` if a desktop notice would appear in front of the person. */
export function desktopState(): "ready" | "no notify-send" | "no desktop" {
  const { env } = process;
  if (env.SSH_CONNECTION || env.SSH_CLIENT || env.SSH_TTY) return "no desktop";
  if (process.platform === "darwin" || isWindowsHost()) return "ready";
  if (!env.DISPLAY && !env.WAYLAND_DISPLAY && !env.DBUS_SESSION_BUS_ADDRESS) return "no desktop";
  return findProgram("notify-send") ? "ready" : "no notify-send";
}

/** A program and its arguments that play the system's own sound in front of the person. */
export function soundPlayer(): string[] | undefined {
  if (desktopState() === "no desktop") return undefined;
  if (process.platform === "darwin") return ["afplay", "/System/Library/Sounds/Glass.aiff"];
  if (isWindowsHost())
    return ["powershell.exe", "-NoProfile", "-Command", "[Media.SystemSounds]::Asterisk.Play(); sleep 1"];
  const ofFile = existsSync(LINUX_SOUND) ? ["pw-play", "paplay"].map((name) => [name, LINUX_SOUND]) : [];
  return [["canberra-gtk-play", "--id=complete"], ...ofFile].find(([name]) => findProgram(name!));
}

export function runDesktopProgram(program: string, args: string[]): Promise<void> {
  return new Promise((resolve, reject) => {
    execFile(onPath(program), args, { windowsHide: true }, (error, _stdout, stderr) =>
      error ? reject(new Error(stderr || `${program} failed (${error.code})`)) : resolve(),
    );
  });
}

function showToast({ title, body }: Notice): Promise<void> {
  const texts = [title, body].map((text) => `<text>${escapeMarkup(text)}</text>`).join("");
  const toast = `<toast><visual><binding template="ToastGeneric">${texts}</binding></visual></toast>`;
  // In base64 the text needs no quoting. PowerShell takes curly quotes for quotes too.
  const script = `$ErrorActionPreference = 'Stop'
$xml = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('${Buffer.from(toast).toString("base64")}'))
$null = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]
$null = [Windows.Data.Xml.Dom.XmlDocument, Windows.Data.Xml.Dom, ContentType = WindowsRuntime]
$document = New-Object Windows.Data.Xml.Dom.XmlDocument
$document.LoadXml($xml)
$toast = New-Object Windows.UI.Notifications.ToastNotification $document
[Windows.UI.Notifications.ToastNotificationManager]::CreateToastNotifier('${POWERSHELL_ID}').Show($toast)`;
  const encoded = Buffer.from(script, "utf16le").toString("base64");
  return runDesktopProgram("powershell.exe", ["-NoProfile", "-NonInteractive", "-EncodedCommand", encoded]);
}

async function showWithNotifySend({ title, body }: Notice): Promise<void> {
  const { default: NotifySend } = await import("node-notifier/notifiers/notifysend.js");
  // node-notifier passes no `--`, and notify-send reads backslash escapes in the body.
  const operand = (text: string): string => text.replace(/^-/, `${ZERO_WIDTH_SPACE}-`);
  const message = operand(escapeMarkup(body).replaceAll("\\", "\\\\"));
  const notification = { title: operand(title), message, "app-name": "hookpack" };
  // In the C locale, notify-send refuses all but ASCII.
  process.env.LC_ALL = "C.UTF-8";
  return new Promise((resolve, reject) => {
    // notify-send's warnings reach the callback too, but as strings.
    new NotifySend().notify(notification, (error) => (error instanceof Error ? reject(error) : resolve()));
  });
}

export function showOnDesktop(notice: Notice): Promise<void> {
  if (isWindowsHost()) return showToast(notice);
  if (process.platform !== "darwin") return showWithNotifySend(notice);
  return runDesktopProgram("osascript", ["-e", APPLESCRIPT, "--", notice.title, notice.body]);
}
