/** Sorts the API's routes into those that CloudFront may cache and those that it must pass on whole. */

import { manifest, methodAndPath, type Route } from "./manifest";

export interface ApiPath {
  readonly pattern: string;
  readonly cached: boolean;
}

/** In the order to try them: other routes that a public pattern would catch, the public GETs, then all the rest. */
export function apiPaths(): ApiPath[] {
  const isCached = (route: Route) => route.access === "public" && methodAndPath(route)[0] === "GET";
  // A star also matches slashes, so a public pattern ends at its first.
  const shared = manifest.routes.filter(isCached).map((route) => patternOf(route).replace(/\*.*/, "*"));
  const caught = manifest.routes
    .filter((route) => !isCached(route))
    .map(patternOf)
    .filter((pattern) => shared.some((wide) => covers(wide, pattern)));
  const needed = caught.filter((pattern) => !caught.some((wide) => wide !== pattern && covers(wide, pattern)));
  return [
    ...[...new Set(needed)].sort().map((pattern) => ({ pattern, cached: false })),
    ...[...new Set(shared)].sort().map((pattern) => ({ pattern, cached: true })),
    { pattern: "/v1/*", cached: false },
  ];
}

function patternOf(route: Route): string {
  return methodAndPath(route)[1].replaceAll(/\{[^}]+\}/g, "*");
}

function covers(wide: string, pattern: string): boolean {
  return wide.endsWith("*") ? pattern.startsWith(wide.slice(0, -1)) : pattern === wide;
}
