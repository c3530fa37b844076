"""Works out which resources a template makes from given parameters, without deploying it.

A resource goes by what it is, as in `SQS::Queue berth-orders`, and not by its logical id. References use the same
labels, so that what SAM makes and what CDK makes can be compared.
"""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator
from samtranslator.yaml_helper import yaml_parse

from harness.processes import ACCOUNT, REGION, CommandError, Env, run
from harness.project import FUNCTIONS, INFRA, Settings

NOTHING = object()
PSEUDO_PARAMETERS = {
    "AWS::AccountId": ACCOUNT,
    "AWS::NoValue": NOTHING,
    "AWS::Partition": "aws",
    "AWS::StackId": f"arn:aws:cloudformation:{REGION}:{ACCOUNT}:stack/berth/0123-abcd",
    "AWS::StackName": "berth",
    "AWS::URLSuffix": "amazonaws.com",
}
NESTED = "AWS::CloudFormation::Stack"

# For the types that occur more than once, the property that tells them apart.
TOLD_APART_BY = {
    "ApiGatewayV2::Integration": "IntegrationUri",
    "ApiGatewayV2::Route": "RouteKey",
    "CloudWatch::Alarm": "AlarmName",
    "Cognito::UserPoolGroup": "GroupName",
    "Lambda::EventSourceMapping": "EventSourceArn",
    "Lambda::Function": "FunctionName",
    "Lambda::Permission": "FunctionName",
    "Logs::LogGroup": "LogGroupName",
    "SQS::Queue": "QueueName",
    "SecretsManager::Secret": "Description",
}


@dataclass
class Template:
    body: dict[str, Any]
    given: dict[str, Any]
    region: str = REGION
    folder: Path = INFRA
    children: dict[str, "Template"] = field(default_factory=dict)
    # Where `cdk deploy` puts the template for CloudFormation to fetch, if it does.
    upload_url: str = ""

    def resources(self) -> dict[str, dict[str, Any]]:
        """By label, the properties of each resource made here or in a nested stack, and whether it is kept."""
        made: dict[str, dict[str, Any]] = {}
        for name, resource in self.present("Resources").items():
            if resource["Type"] == NESTED:
                found = self.child(name).resources()
            else:
                kept = {key: resource.get(key, "Delete") for key in ("DeletionPolicy", "UpdateReplacePolicy")}
                found = {self.label(name): self.value(resource.get("Properties", {})) | kept}
            assert not found.keys() & made.keys(), f"{name} cannot be told from another resource"
            made |= found
        return made

    def stacks(self, path: str = "") -> dict[str, "Template"]:
        """This stack and each one inside it, by a path such as `Monitoring/SellAlarms/`."""
        found = {path: self}
        for name, resource in self.present("Resources").items():
            if resource["Type"] == NESTED:
                found |= self.child(name).stacks(f"{path}{name}/")
        return found

    def outputs(self) -> dict[str, Any]:
        return {name: self.value(output["Value"]) for name, output in self.present("Outputs").items()}

    def told(self, variable: str) -> dict[str, str]:
        """Its value for each function that has it."""
        made = self.resources()
        environments = {name: made[f"Lambda::Function berth-{name}"]["Environment"]["Variables"] for name in FUNCTIONS}
        return {name: environment[variable] for name, environment in environments.items() if variable in environment}

    def broken_rules(self) -> list[str]:
        rules = [rule for rule in self.body["Rules"].values() if self.value(rule.get("RuleCondition", True))]
        checks = [check for rule in rules for check in rule["Assertions"]]
        return [check["AssertDescription"] for check in checks if not self.value(check["Assert"])]

    def broken_patterns(self) -> list[str]:
        return [
            f"{name} {parameter['ConstraintDescription']}"
            for name, parameter in self.body["Parameters"].items()
            if "AllowedPattern" in parameter and not re.fullmatch(parameter["AllowedPattern"], self.reference(name))
        ]

    def present(self, section: str) -> dict[str, Any]:
        entries = self.body.get(section, {}).items()
        return {name: entry for name, entry in entries if "Condition" not in entry or self.holds(entry["Condition"])}

    def holds(self, condition: str) -> bool:
        return bool(self.value(self.body["Conditions"][condition]))

    def child(self, name: str) -> "Template":
        if name not in self.children:
            properties = self.present("Resources")[name]["Properties"]
            file, given = self.folder / properties["TemplateURL"], self.value(properties["Parameters"])
            self.children[name] = Template(yaml_parse(file.read_text()), given, self.region, file.parent)
        return self.children[name]

    def label(self, name: str) -> str:
        resource = self.body["Resources"][name]
        kind, properties = resource["Type"].removeprefix("AWS::"), resource.get("Properties", {})
        if kind == "IAM::Role":
            serves_function = "lambda.amazonaws.com" in json.dumps(properties["AssumeRolePolicyDocument"])
            return f"{kind} {properties['Policies'][0]['PolicyName'] if serves_function else 'schedule'}"
        return f"{kind} {self.value(properties[TOLD_APART_BY[kind]])}" if kind in TOLD_APART_BY else kind

    def reference(self, name: str, attribute: str = "") -> Any:
        if name in (pseudo := PSEUDO_PARAMETERS | {"AWS::Region": self.region}):
            return pseudo[name]
        if parameter := self.body.get("Parameters", {}).get(name):
            text = str(self.given[name] if name in self.given else parameter["Default"])
            return text.split(",") if parameter["Type"] == "CommaDelimitedList" else text
        if attribute.startswith("Outputs."):
            return self.child(name).outputs()[attribute.removeprefix("Outputs.")]
        # Id is what Ref gives, for each type that Berth asks it of.
        return f"<{self.label(name)}>" + (f".{attribute}" if attribute not in ("", "Id") else "")

    def value(self, node: Any) -> Any:
        if isinstance(node, list):
            return [item for item in map(self.value, node) if item is not NOTHING]
        if not isinstance(node, dict):
            return node
        if len(node) == 1:
            [(key, argument)] = node.items()
            if key.startswith("Fn::") or key == "Ref" or (key == "Condition" and isinstance(argument, str)):
                return self.call(key.removeprefix("Fn::"), argument)
        return {key: found for key, item in node.items() if (found := self.value(item)) is not NOTHING}

    def call(self, function: str, argument: Any) -> Any:
        if function == "If":
            return self.value(argument[1 if self.holds(argument[0]) else 2])
        match function, self.value(argument):
            case "Ref", name:
                return self.reference(name)
            case "GetAtt", [name, attribute]:
                return self.reference(name, attribute)
            case "Condition", name:
                return self.holds(name)
            case "Sub", str(text):
                return self.substitute(text, {})
            case "Sub", [text, variables]:
                return self.substitute(text, variables)
            case "Join", [separator, items]:
                return separator.join(items)
            case "Split", [separator, text]:
                return text.split(separator)
            case "Select", [index, items]:
                return items[index]
            case "FindInMap", [mapping, outer, inner]:
                return self.body["Mappings"][mapping][outer][inner]
            case "Equals", [left, right]:
                return left == right
            case "Not", [condition]:
                return not condition
            case "And", conditions:
                return all(conditions)
            case "Or", conditions:
                return any(conditions)
        raise NotImplementedError(f"{function} of {argument}")

    def substitute(self, text: str, variables: dict[str, str]) -> str:
        def fill(found: re.Match[str]) -> str:
            return variables[found[1]] if found[1] in variables else str(self.reference(*found[1].split(".", 1)))

        return re.sub(r"\$\{([^}]+)\}", fill, text)


def sam_source() -> dict[str, Any]:
    return dict(yaml_parse((INFRA / "template.yaml").read_text()))


@dataclass(frozen=True)
class Synthesiser:
    """Makes either tool's template from settings, or raises CommandError with the reason that they are refused."""

    binaries: Path
    env: Env

    def template(self, tool: str, settings: Settings, region: str = REGION) -> Template:
        return self.sam(settings, region) if tool == "sam" else self.cdk(settings, region)

    def sam(self, settings: Settings, region: str) -> Template:
        body = sam_source()
        for resource in body["Resources"].values():
            if "CodeUri" in resource["Properties"]:
                resource["Properties"]["CodeUri"] = "s3://bucket/code"
        translated = Translator({}, Parser()).translate(body, dict(settings))
        template = Template(translated, settings, region)
        if broken := template.broken_patterns() + template.broken_rules():
            raise CommandError(" ".join(broken))
        return template

    def cdk(self, settings: Settings, region: str, stack: str = "berth") -> Template:
        """Runs the app as `cdk synth` does, but without asking AWS which account it is."""
        with TemporaryDirectory() as out:
            given = {
                "CDK_CONTEXT_JSON": json.dumps({"Binaries": str(self.binaries)} | settings),
                "CDK_OUTDIR": out,
                "CDK_DEFAULT_ACCOUNT": ACCOUNT,
                "CDK_DEFAULT_REGION": region,
            }
            run("node", "dist/cdk/bin/app.js", env={**self.env, **given}, cwd=INFRA / "cdk")
            body = json.loads(Path(out, f"{stack}.template.json").read_text())
            artifact = json.loads(Path(out, "manifest.json").read_text())["artifacts"][stack]["properties"]
            return Template(body, {}, region, upload_url=artifact.get("stackTemplateAssetObjectUrl", ""))
