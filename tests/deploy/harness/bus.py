"""An EventBridge bus, with a rule that copies Berth's events to a queue where a test can read them."""

import json
from typing import Any

from harness.emulator import Emulator

MAX_BATCHES = 200


class Bus:
    def __init__(self, emulator: Emulator, name: str) -> None:
        self.name = name
        self.sqs = emulator.client("sqs")
        self.entries: list[dict[str, Any]] = []

        self.queue_url = self.sqs.create_queue(QueueName=self.name)["QueueUrl"]
        queue = self.sqs.get_queue_attributes(QueueUrl=self.queue_url, AttributeNames=["QueueArn"])["Attributes"]
        sending = {"Effect": "Allow", "Action": "sqs:SendMessage", "Resource": queue["QueueArn"]}
        policy = {"Version": "2012-10-17", "Statement": [sending | {"Principal": {"Service": "events.amazonaws.com"}}]}
        self.sqs.set_queue_attributes(QueueUrl=self.queue_url, Attributes={"Policy": json.dumps(policy)})

        events = emulator.client("events")
        events.create_event_bus(Name=self.name)
        events.put_rule(EventBusName=self.name, Name="berth", EventPattern=json.dumps({"source": ["berth"]}))
        events.put_targets(EventBusName=self.name, Rule="berth", Targets=[{"Id": "queue", "Arn": queue["QueueArn"]}])

    def received(self) -> list[dict[str, Any]]:
        """Every entry so far."""
        for _ in range(MAX_BATCHES):
            batch = self.sqs.receive_message(QueueUrl=self.queue_url, MaxNumberOfMessages=10, VisibilityTimeout=3600)
            if not batch.get("Messages"):
                break
            self.entries += [json.loads(message["Body"]) for message in batch["Messages"]]
        return self.entries
