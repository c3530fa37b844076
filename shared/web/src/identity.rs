//! Who is asking, from the claims that API Gateway has verified.

use std::collections::HashMap;

use berth_domain::BuyerId;
use lambda_http::RequestExt;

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

/// What makes a token an operator's. The default makes none.
#[derive(Debug, Clone, Default)]
pub struct Operators {
    /// The claim that lists groups, and the operators' group.
    pub group: Option<(String, String)>,
    pub scope: Option<String>,
}

impl Operators {
    pub(crate) fn include(&self, claims: &Claims<'_>) -> bool {
        self.group
            .as_ref()
            .is_some_and(|(claim, group)| claims.holds(claim, group))
            || self
                .scope
                .as_ref()
                .is_some_and(|scope| claims.holds("scope", scope) || claims.holds("scp", scope))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_whole_group_or_scope_makes_an_operator() {
        let operators = Operators {
            group: Some(("groups".into(), "ops".into())),
            scope: Some("berth/admin".into()),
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
            assert_eq!(operators.include(&parsed), expected, "{claims}");
            assert!(!Operators::default().include(&parsed));
        }
    }
}
