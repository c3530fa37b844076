//! An HTTP request after the authorizer, and what API Gateway would make of it for a function.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicU64, Ordering},
};

use axum::{
    Router,
    body::Body,
    response::{IntoResponse, Response},
};
use berth_domain::Invalid;
use berth_web::{Access, Problem, Role, Route, Staff};
use lambda_http::{
    aws_lambda_events::apigw::{
        ApiGatewayRequestAuthorizer, ApiGatewayRequestAuthorizerJwtDescription, ApiGatewayV2httpRequestContext,
    },
    request::RequestContext,
};
use serde_json::{Value, json};
use tower::ServiceExt;

use crate::api;

const GROUPS_CLAIM: &str = "cognito:groups";
const GROUPS: [(Access, &str); 3] = [
    (Access::Operator, "operators"),
    (Access::Clerk, "clerks"),
    (Access::Inspector, "inspectors"),
];

static NEXT_REQUEST: AtomicU64 = AtomicU64::new(1);

/// Whom a verified token stands for.
#[derive(Debug, Clone)]
pub struct Identity {
    pub sub: String,
    pub access: Access,
}

impl Identity {
    /// How the functions tell a role from the claims.
    pub(crate) fn staff() -> Staff {
        let role = |(access, group): (Access, &str)| Role {
            access,
            group: Some(group.to_owned()),
            scope: None,
        };
        Staff {
            groups_claim: GROUPS_CLAIM.to_owned(),
            roles: GROUPS.map(role).into(),
        }
    }

    fn authorizer(&self) -> ApiGatewayRequestAuthorizer {
        let group = GROUPS.iter().find(|(access, _)| *access == self.access);
        let groups = format!("[{}]", group.map_or("", |(_, group)| group));
        let mut jwt = ApiGatewayRequestAuthorizerJwtDescription::default();
        jwt.claims = [("sub".to_owned(), self.sub.clone()), (GROUPS_CLAIM.to_owned(), groups)].into();
        let mut authorizer = ApiGatewayRequestAuthorizer::default();
        authorizer.jwt = Some(jwt);
        authorizer
    }
}

#[derive(Debug, Clone, Default)]
pub struct Call {
    pub method: String,
    /// The path, and the query if there is one.
    pub target: String,
    /// Names are in lower case.
    pub headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
    pub identity: Option<Identity>,
}

impl Call {
    fn path_and_query(&self) -> (&str, &str) {
        self.target.split_once('?').unwrap_or((&self.target, ""))
    }

    pub fn route(&self) -> Option<&'static Route> {
        api::find(&self.method, self.path_and_query().0)
    }

    /// Only a route with an authorizer gets claims.
    fn context(&self) -> ApiGatewayV2httpRequestContext {
        let authorized = self.route().is_some_and(|route| route.access != Access::Public);
        let mut context = ApiGatewayV2httpRequestContext::default();
        context.request_id = Some(format!("local-{}", NEXT_REQUEST.fetch_add(1, Ordering::Relaxed)));
        context.authorizer = self.identity.as_ref().filter(|_| authorized).map(Identity::authorizer);
        context
    }

    /// The event for a function that runs as a process of its own. The body must be text.
    pub fn event(&self) -> Value {
        let (path, query) = self.path_and_query();
        let mut context = json!(self.context());
        context["http"]["method"] = self.method.clone().into();
        json!({
            "version": "2.0",
            "rawPath": path,
            "rawQueryString": query,
            "headers": self.headers,
            "requestContext": context,
            "body": String::from_utf8_lossy(&self.body),
        })
    }

    /// Hands it to a function's router, as `lambda_http` would.
    pub async fn send(self, router: &Router) -> Response {
        let mut request = http::Request::builder()
            .method(self.method.as_str())
            .uri(&self.target)
            .extension(RequestContext::ApiGatewayV2(self.context()));
        for (name, value) in &self.headers {
            request = request.header(name, value.as_bytes());
        }
        match request.body(Body::from(self.body)) {
            Ok(request) => router.clone().oneshot(request).await.into_response(),
            Err(error) => Problem::from(Invalid::new("request", error)).into_response(),
        }
    }
}
