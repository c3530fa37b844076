//! Stands in for the identity provider and the gateway's JWT authorizer.

use async_trait::async_trait;
use axum::response::{IntoResponse, Response};
use berth_domain::{BuyerId, Timestamp, json};
use berth_engine::{Clock, Error};
use berth_query::TokenCheck;
use berth_web::{Access, Json, Problem};
use jsonwebtoken::{DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};

use crate::{Identity, Keys};

const LIFETIME_SECONDS: i32 = 30 * 86_400;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TokenRequest {
    sub: String,
    #[serde(default)]
    admin: bool,
    #[serde(default)]
    roles: Vec<RoleName>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum RoleName {
    Inspector,
    Clerk,
    Operator,
}

#[derive(Serialize, Deserialize)]
struct Claims {
    sub: String,
    admin: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    roles: Vec<RoleName>,
    exp: i64,
}

impl Claims {
    fn access(&self) -> Access {
        let roles = self.roles.iter().map(|role| match role {
            RoleName::Inspector => Access::Inspector,
            RoleName::Clerk => Access::Clerk,
            RoleName::Operator => Access::Operator,
        });
        roles
            .chain(self.admin.then_some(Access::Operator))
            .max()
            .unwrap_or(Access::Buyer)
    }
}

pub struct Tokens {
    signing: EncodingKey,
    verifying: DecodingKey,
    validation: Validation,
    clock: Clock,
}

impl Tokens {
    pub fn new(keys: &Keys, clock: Clock) -> anyhow::Result<Self> {
        // The library would ask the system's clock.
        let validation = Validation {
            validate_exp: false,
            ..Validation::default()
        };
        let key = keys.token.as_bytes();
        Ok(Self {
            signing: EncodingKey::from_secret(key)?,
            verifying: DecodingKey::from_secret(key)?,
            validation,
            clock,
        })
    }

    /// A buyer's token, or an operator's.
    pub fn issue(&self, sub: String, admin: bool) -> Result<String, Problem> {
        let roles = Vec::new();
        self.sign(TokenRequest { sub, admin, roles })
    }

    fn sign(&self, TokenRequest { sub, admin, roles }: TokenRequest) -> Result<String, Problem> {
        let claims = Claims {
            sub,
            admin,
            roles,
            exp: self.clock.now().plus_seconds(LIFETIME_SECONDS).seconds(),
        };
        jsonwebtoken::encode(&Header::default(), &claims, &self.signing).map_err(Problem::internal)
    }

    /// Answers `POST /dev/tokens`.
    pub(crate) fn answer(&self, body: &[u8]) -> Result<Response, Problem> {
        let request: TokenRequest = json::parse(body)?;
        request.sub.parse::<BuyerId>()?;
        let token = self.sign(request)?;
        Ok(Json(serde_json::json!({"token": token})).into_response())
    }

    pub(crate) fn verify(&self, authorization: &str) -> Option<Identity> {
        let (_, token) = authorization
            .split_once(' ')
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))?;
        let claims: Claims = jsonwebtoken::decode(token.trim(), &self.verifying, &self.validation)
            .ok()?
            .claims;
        (self.clock.now().seconds() < claims.exp).then(|| Identity {
            access: claims.access(),
            sub: claims.sub,
        })
    }
}

#[async_trait]
impl TokenCheck for Keys {
    async fn subject(&self, token: &str, now: Timestamp) -> berth_engine::Result<Option<BuyerId>> {
        let tokens = Tokens::new(self, Clock::new(move || now)).map_err(|error| Error::Rejected(error.to_string()))?;
        Ok(tokens
            .verify(&format!("Bearer {token}"))
            .and_then(|identity| identity.sub.parse().ok()))
    }
}
