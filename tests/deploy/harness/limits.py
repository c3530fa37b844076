"""How much of AWS's limits a stack takes, now and once it has grown."""

import json
import re
from dataclasses import dataclass
from typing import Any

from harness.templates import Template

ROUTE = "AWS::ApiGatewayV2::Route"
# AWS's defaults. CloudFormation's count for each stack, nested or not, and its size is that of a template in S3.
LIMITS = {
    "resources": 500,
    "parameters": 200,
    "outputs": 200,
    "bytes": 1_000_000,
    "resources in one deploy": 2500,
    "routes": 300,
    "cache behaviours": 75,
}
# A new function is taken to need all that these need together: one has routes, the other a queue and a schedule.
MODEL_FUNCTION = re.compile("admin|sweeper|chores", re.IGNORECASE)


@dataclass(frozen=True)
class Growth:
    routes: int
    functions: int

    def of(self, body: dict[str, Any]) -> dict[str, Any]:
        """A template with copies of its largest route, and of each entry that belongs to the model function."""
        grown = dict(body)
        for section in ("Parameters", "Resources", "Outputs"):
            entries = body.get(section, {})
            routes = [name for name, entry in entries.items() if entry.get("Type") == ROUTE]
            models = [name for name in entries if name not in routes and MODEL_FUNCTION.search(name)]
            copied = models * self.functions
            if routes:
                copied += [max(routes, key=lambda name: size({name: entries[name]}))] * self.routes
            grown[section] = entries | {f"{name}{number}": entries[name] for number, name in enumerate(copied)}
        return grown


def size(body: dict[str, Any]) -> int:
    """As CDK writes a template, which is longer than SAM's YAML."""
    return len(json.dumps(body, indent=1).encode())


def usage(template: Template, growth: Growth) -> dict[str, int]:
    """For each limit, what the stack that is nearest to it takes."""
    bodies = [growth.of(stack.body) for stack in template.stacks().values()]
    resources = [resource for body in bodies for resource in body["Resources"].values()]
    distribution = template.resources()["CloudFront::Distribution"]["DistributionConfig"]
    return {
        "resources": max(len(body["Resources"]) for body in bodies),
        "parameters": max(len(body["Parameters"]) for body in bodies),
        "outputs": max(len(body["Outputs"]) for body in bodies),
        "bytes": max(size(body) for body in bodies),
        "resources in one deploy": len(resources),
        "routes": sum(resource["Type"] == ROUTE for resource in resources),
        # At worst each new route needs one of its own.
        "cache behaviours": len(distribution["CacheBehaviors"]) + growth.routes,
    }


def exceeded(used: dict[str, int]) -> set[str]:
    return {name for name, limit in LIMITS.items() if used[name] > limit}
