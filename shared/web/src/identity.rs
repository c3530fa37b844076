//! Who is asking, from the claims that API Gateway has verified.

use std::collections::HashMap;

use berth_domain::BuyerId;
use berth_runtime::{Settings, StartError};
use lambda_http::RequestExt;

use crate::Access;

pub(crate) struct Claims<'a>(&'a HashMap<String, String>);

impl<'a> Claims<'a> {
    /// What the gateway's authorizer verified. A function never reads the token itself.
    pub(crate) fn verified_for<B>(request: &'a http::Request<B>) -> Option<Self> {
        let context = crate::lambda::gateway(request.request_context_ref()?)?;
        Some(Self(&context.authorizer.as_ref()?.jwt.as_ref()?.claims))
    }

    pub(crate) fn subject(&self) -> Option<BuyerId> {
        self.0.get("sub")?.parse().ok()
    }

    /// API Gateway flattens a list into one string, `[a b]`; scopes are separated by spaces anyway.
    fn holds(&self, claim: &str, wanted: &str) -> bool {
        let Some(text) = self.0.get(claim) else { return false };
        if let Ok(values) = serde_json::from_str::<Vec<String>>(text) {
            return values.iter().any(|value| value == wanted);
        }
        let list = text
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
            .unwrap_or(text);
        list.split(' ').any(|value| value == wanted)
    }
}

/// What gives a token a role. The default gives none.
#[derive(Debug, Clone, Default)]
pub struct Staff {
    /// The claim that lists groups.
    pub groups_claim: String,
    pub roles: Vec<Role>,
}

#[derive(Debug, Clone)]
pub struct Role {
    pub access: Access,
    pub group: Option<String>,
    pub scope: Option<String>,
}

impl Staff {
    pub(crate) fn from_settings(needs_operators: bool) -> Result<Self, StartError> {
        let role = |access, name: &str| Role {
            access,
            group: Settings::optional(&format!("BERTH_{name}_GROUP")),
            scope: Settings::optional(&format!("BERTH_{name}_SCOPE")),
        };
        let operator = role(Access::Operator, "OPERATOR");
        if needs_operators && operator.group.is_none() && operator.scope.is_none() {
            return Err(StartError::new(
                "BERTH_OPERATOR_GROUP",
                "is not set, nor is BERTH_OPERATOR_SCOPE",
            ));
        }
        Ok(Self {
            groups_claim: Settings::optional("BERTH_GROUPS_CLAIM").unwrap_or_else(|| "cognito:groups".to_owned()),
            roles: vec![
                operator,
                role(Access::Clerk, "CLERK"),
                role(Access::Inspector, "INSPECTOR"),
            ],
        })
    }

    /// The most that a token may do.
    pub(crate) fn access_of(&self, claims: &Claims<'_>) -> Access {
        let has = |role: &&Role| {
            let in_group = role
                .group
                .as_ref()
                .is_some_and(|group| claims.holds(&self.groups_claim, group));
            in_group
                || role
                    .scope
                    .as_ref()
                    .is_some_and(|scope| claims.holds("scope", scope) || claims.holds("scp", scope))
        };
        self.roles
            .iter()
            .filter(has)
            .map(|role| role.access)
            .max()
            .unwrap_or(Access::Buyer)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_whole_group_or_scope_makes_an_operator() {
        let role = |access, group: &str, scope: &str| Role {
            access,
            group: Some(group.to_owned()),
            scope: Some(scope.to_owned()),
        };
        let staff = Staff {
            groups_claim: "groups".to_owned(),
            roles: vec![
                role(Access::Clerk, "buyers", "openid"),
                role(Access::Operator, "ops", "berth/admin"),
            ],
        };
        for (claims, expected) in [
            (json!({"groups": "[buyers ops]"}), true),
            (json!({"groups": "ops"}), true),
            (json!({"groups": ["ops"]}), true),
            (json!({"groups": "[\"a\", \"ops\"]"}), true),
            (json!({"scope": "openid berth/admin"}), true),
            (json!({"groups": "[devops ops-trainees]"}), false),
            (json!({"groups": ["not ops"]}), false),
            (json!({"scope": "berth/admin2", "sub": "ops"}), false),
        ] {
            let parsed = crate::lambda::claims_as_text(&claims);
            let parsed = Claims(&parsed);
            assert_eq!(staff.access_of(&parsed) == Access::Operator, expected, "{claims}");
            assert_eq!(Staff::default().access_of(&parsed), Access::Buyer);
        }
    }
}
