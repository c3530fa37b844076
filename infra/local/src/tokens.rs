//! Stands in for the identity provider and the gateway's JWT authorizer.

use axum::response::{IntoResponse, Response};
use berth_domain::{BuyerId, json};
use berth_engine::Clock;
use berth_web::{Json, Problem};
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
}

#[derive(Serialize, Deserialize)]
struct Claims {
    sub: String,
    admin: bool,
    exp: i64,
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

    pub fn issue(&self, Identity { sub, operator }: Identity) -> Result<String, Problem> {
        let claims = Claims {
            sub,
            admin: operator,
            exp: self.clock.now().plus_seconds(LIFETIME_SECONDS).seconds(),
        };
        jsonwebtoken::encode(&Header::default(), &claims, &self.signing).map_err(Problem::internal)
    }

    /// Answers `POST /dev/tokens`.
    pub(crate) fn answer(&self, body: &[u8]) -> Result<Response, Problem> {
        let TokenRequest { sub, admin } = json::parse(body)?;
        sub.parse::<BuyerId>()?;
        let token = self.issue(Identity { sub, operator: admin })?;
        Ok(Json(serde_json::json!({"token": token})).into_response())
    }

    pub(crate) fn verify(&self, authorization: &str) -> Option<Identity> {
        let (_, token) = authorization
            .split_once(' ')
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))?;
        let Claims { sub, admin, exp } = jsonwebtoken::decode(token.trim(), &self.verifying, &self.validation)
            .ok()?
            .claims;
        (self.clock.now().seconds() < exp).then_some(Identity { sub, operator: admin })
    }
}
