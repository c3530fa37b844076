interface Particulars {
  field?: string;
  /** Which of a request's trains caused it. */
  segment?: number;
  retryAfterSeconds?: number;
  /** The buyer is in line for a checkout, and their hold now ends at this time. */
  inLineUntil?: string;
}

interface ProblemDocument {
  code?: string;
  detail?: string;
  field?: string;
  segment?: number;
  in_line?: boolean;
  expires_at?: string;
}

/** A request that did not succeed: the API's problem document, or a like one made here when none came. */
export class Problem extends Error {
  constructor(
    readonly code: string,
    readonly status = 0,
    readonly detail = "",
    readonly more: Particulars = {},
  ) {
    super(detail || code);
  }

  /** Whether the same request may yet succeed. If it was a write, it may also have been applied. */
  get passing(): boolean {
    return this.code === "offline" || this.status === 429 || this.status >= 500;
  }
}

/** The gateway answers some requests itself, with no problem document. */
const CODE_BY_STATUS: Record<number, string> = {
  401: "unauthenticated",
  403: "forbidden",
  404: "not_found",
  413: "too_large",
  429: "busy",
  502: "busy",
  503: "busy",
  504: "busy",
};

export async function problemFrom(response: Response): Promise<Problem> {
  const body: ProblemDocument | null = await response.json().catch(() => null);
  const code = body?.code ?? CODE_BY_STATUS[response.status] ?? "unexpected";
  const retryAfterSeconds = Number(response.headers.get("retry-after")) || undefined;
  const inLineUntil = body?.in_line ? body.expires_at : undefined;
  const particulars = { field: body?.field, segment: body?.segment, retryAfterSeconds, inLineUntil };
  return new Problem(code, response.status, body?.detail, particulars);
}

export function asProblem(error: unknown): Problem {
  return error instanceof Problem ? error : new Problem("unexpected", 0, error instanceof Error ? error.message : "");
}
