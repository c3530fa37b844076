/** The app's settings: context values, named as the SAM template's parameters are. */

import type { App } from "aws-cdk-lib";

/** Remembers what was asked for, so that a setting which is misspelt or has no effect is refused. */
export class Settings {
  private readonly values: Record<string, unknown>;
  private readonly unread: Set<string>;

  constructor(app: App) {
    this.values = app.node.getAllContext();
    // CDK's own keys never start with a capital.
    this.unread = new Set(Object.keys(this.values).filter((name) => /^[A-Z]/.test(name)));
  }

  text(name: string): string | undefined {
    this.unread.delete(name);
    return this.values[name] === undefined ? undefined : String(this.values[name]);
  }

  /** As `text`, but an empty value counts as none. */
  optional(name: string): string | undefined {
    return this.text(name) || undefined;
  }

  required(name: string, neededBy: string): string {
    return this.optional(name) ?? refuse(`${neededBy} needs ${name}`);
  }

  matching(name: string, pattern: RegExp, expected: string): string | undefined {
    const text = this.optional(name);
    return text === undefined || pattern.test(text) ? text : refuse(`${name} must be ${expected}, not "${text}"`);
  }

  list(name: string): string[] | undefined {
    return this.optional(name)
      ?.split(",")
      .map((item) => item.trim());
  }

  count(name: string, least = 1): number | undefined {
    const text = this.optional(name);
    if (text === undefined) {
      return undefined;
    }
    return /^\d{1,9}$/.test(text) && Number(text) >= least
      ? Number(text)
      : refuse(`${name} must be a whole number from ${least}, not "${text}"`);
  }

  choice<T extends string>(name: string, choices: readonly T[]): T | undefined {
    const text = this.optional(name);
    if (text === undefined) {
      return undefined;
    }
    return (
      choices.find((choice) => choice === text) ?? refuse(`${name} must be ${choices.join(" or ")}, not "${text}"`)
    );
  }

  flag(name: string): boolean | undefined {
    const text = this.choice(name, ["true", "false"]);
    return text && text === "true";
  }

  /** Call after the last read. */
  refuseUnread(): void {
    if (this.unread.size > 0) {
      refuse(`unknown, or without effect beside the other settings: ${[...this.unread].join(", ")}`);
    }
  }
}

function refuse(problem: string): never {
  throw new Error(`Berth: ${problem}`);
}
