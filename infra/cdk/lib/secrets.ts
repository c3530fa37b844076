/** The keys that a stack draws for itself. */

import type { RemovalPolicy } from "aws-cdk-lib";
import { type CfnSecret, type ISecret, Secret } from "aws-cdk-lib/aws-secretsmanager";
import type { Construct } from "constructs";

/** Any edit to how a key is drawn draws it anew, which a live stack's hash and ticket keys must never be. */
export function randomKey(scope: Construct, id: string, description: string, removalPolicy?: RemovalPolicy): ISecret {
  const secret = new Secret(scope, id, {
    description,
    generateSecretString: { passwordLength: 64, excludePunctuation: true },
    removalPolicy,
  });
  // Id is the ARN. So is Ref on AWS, but not on every emulator.
  return Secret.fromSecretCompleteArn(secret, "ByArn", (secret.node.defaultChild as CfnSecret).attrId);
}
