"""Berth deployed to the emulator by the real `sam` or `cdk`."""

import json
import secrets
import shutil
from pathlib import Path
from typing import Any

from harness.api import Caller, connect
from harness.emulator import Emulator
from harness.policies import grants
from harness.processes import ACCOUNT, REGION, run
from harness.project import FUNCTIONS, INFRA, Settings, binary


class Stack:
    def __init__(self, tool: str, emulator: Emulator, folder: Path) -> None:
        self.tool = tool
        self.emulator = emulator
        self.folder = folder
        self.name = f"berth-{tool}-{secrets.token_hex(3)}"
        self.settings: Settings = {}
        self.outputs: dict[str, str] = {}
        self.cognito = emulator.client("cognito-idp")

    def __enter__(self) -> "Stack":
        return self

    def __exit__(self, *_: object) -> None:
        # An emulator of our own is thrown away whole.
        if not self.emulator.is_ours:
            self.emulator.client("cloudformation").delete_stack(StackName=self.name)

    def create(self, **settings: str) -> None:
        for name in FUNCTIONS:
            bootstrap = self.folder / "functions" / name / "bootstrap"
            bootstrap.parent.mkdir(parents=True)
            run("strip", "-o", bootstrap, binary(name), env=self.emulator.env)
        if self.tool == "sam":
            # The templates as they are, but with a built function where each CodeUri looks for its crate.
            shutil.copytree(INFRA / "sam", self.folder / "infra" / "sam")
            shutil.copy(INFRA / "template.yaml", self.folder / "infra")
            # Not --resolve-s3: two deploys to one emulator would race to make the bucket that it stands for.
            self.emulator.client("s3").create_bucket(Bucket=self.name)
        else:
            self.cdk("bootstrap")
            if self.emulator.is_ours:
                # CDK's bucket takes uploads only over TLS, and our MiniStack, which enforces that, speaks plain HTTP.
                self.emulator.client("s3").delete_bucket_policy(Bucket=f"cdk-hnb659fds-assets-{ACCOUNT}-{REGION}")
        self.deploy(**settings)
        if self.emulator.is_ours:
            self.let_sending_cover_batches()
        self.http = connect(self.api_url)
        self.anyone = Caller(self.http)

    def deploy(self, **changes: str) -> None:
        self.settings |= changes
        pairs = [f"{name}={value}" for name, value in self.settings.items()]
        if self.tool == "sam":
            overrides = ["--parameter-overrides", *pairs] if pairs else []
            # MiniStack finds a change set empty when only a condition has changed. A new tag makes it look again.
            tag = f"--tags=deployment={secrets.token_hex(4)}"
            self.sam("deploy", "--stack-name", self.name, "--capabilities=CAPABILITY_IAM", tag, *overrides)
        else:
            self.cdk("deploy", "--require-approval=never", *(f"--context={pair}" for pair in pairs))
        [described] = self.emulator.client("cloudformation").describe_stacks(StackName=self.name)["Stacks"]
        self.outputs = {output["OutputKey"]: output["OutputValue"] for output in described["Outputs"]}

    def let_sending_cover_batches(self) -> None:
        """On AWS, SendMessage also allows SendMessageBatch, which is no IAM action. MiniStack asks for it by name."""
        iam, functions = self.emulator.client("iam"), self.emulator.client("lambda")
        for name in FUNCTIONS:
            role = functions.get_function_configuration(FunctionName=f"{self.name}-{name}")["Role"].rpartition("/")[2]
            allowed = grants(iam.get_role_policy(RoleName=role, PolicyName=name)["PolicyDocument"])
            if queues := [grant.resource for grant in allowed if grant.action == "sqs:SendMessage"]:
                statement = {"Effect": "Allow", "Action": "sqs:SendMessageBatch", "Resource": queues}
                document = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
                iam.put_role_policy(RoleName=role, PolicyName="batches", PolicyDocument=document)

    def sam(self, *arguments: str) -> None:
        run("sam", *arguments, f"--s3-bucket={self.name}", env=self.emulator.env, cwd=self.folder / "infra")

    def cdk(self, *arguments: str) -> None:
        context = [f"--context=StackName={self.name}", f"--context=Binaries={self.folder / 'functions'}"]
        common = ["--no-notices", "--output", str(self.folder / "cdk.out"), *context]
        run("cdk", *arguments, *common, env=self.emulator.env, cwd=INFRA / "cdk")

    @property
    def api_url(self) -> str:
        return f"{self.emulator.url}/_aws/execute-api/{self.outputs['ApiId']}/$default"

    def sign_up(self, name: str, group: str | None = None, pool: str | None = None) -> Caller:
        """A new user, signed in. The pool is the stack's own unless one is given."""
        pool, email, password = pool or self.outputs["UserPoolId"], f"{name}@example.com", f"Aa1!{secrets.token_hex()}"
        user = {"UserPoolId": pool, "Username": email}
        self.cognito.admin_create_user(**user, MessageAction="SUPPRESS")
        self.cognito.admin_set_user_password(**user, Password=password, Permanent=True)
        if group:
            self.cognito.admin_add_user_to_group(**user, GroupName=group)
        signed_in = self.cognito.admin_initiate_auth(
            UserPoolId=pool,
            ClientId=self.outputs["ClientId"],
            AuthFlow="ADMIN_USER_PASSWORD_AUTH",
            AuthParameters={"USERNAME": email, "PASSWORD": password},
        )
        return self.anyone.with_token(signed_in["AuthenticationResult"]["AccessToken"])

    def queue_url(self, queue: str) -> str:
        return str(self.emulator.client("sqs").get_queue_url(QueueName=f"{self.name}-{queue}")["QueueUrl"])

    def environment(self, function: str) -> dict[str, str]:
        deployed = self.emulator.client("lambda").get_function_configuration(FunctionName=f"{self.name}-{function}")
        return dict(deployed["Environment"]["Variables"])

    def restart(self, function: str, **variables: str) -> None:
        """Replaces a function's instances, as any change of its settings does."""
        functions, name = self.emulator.client("lambda"), f"{self.name}-{function}"
        changed = self.environment(function) | variables | {"RESTARTED": secrets.token_hex(4)}
        functions.update_function_configuration(FunctionName=name, Environment={"Variables": changed})
        functions.get_waiter("function_updated_v2").wait(FunctionName=name, WaiterConfig={"Delay": 1})

    def log_lines(self) -> list[str]:
        pages = self.emulator.client("logs").get_paginator("filter_log_events")
        events: Any = pages.paginate(logGroupName=f"/berth/{self.name}/functions").search("events[].message")
        return [line for message in events for line in message.splitlines()]
