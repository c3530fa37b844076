//! A route is declared once, in the `#[utoipa::path]` attribute of its handler.
//!
//! Its last tag says who may call it, and its `params` which query parameters it takes. The checks before the handler,
//! `berth dev`'s gateway, the OpenAPI document, the manifest and SAM's routes all come from that.

use std::sync::Arc;

use axum::{Router, middleware::from_fn_with_state, routing::MethodRouter};
use berth_runtime::Function;
use serde::Serialize;
use utoipa::openapi::{
    OpenApi, RefOr,
    path::{Operation, ParameterIn, Paths},
};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

use crate::{Front, front};

pub const PUBLIC: &str = "public";
pub const BUYER: &str = "buyer";
pub const OPERATOR: &str = "operator";
/// These follow [`OPERATOR`], which stays the first tag, since generated clients are grouped by that.
pub const CLERK: &str = "clerk";
pub const INSPECTOR: &str = "inspector";

/// Each may do what those before it may.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    Public,
    Buyer,
    Inspector,
    Clerk,
    Operator,
}

#[derive(Debug, Clone)]
pub struct Route {
    /// The handler's name in upper camel case, which is the operation's id.
    pub name: String,
    pub method: &'static str,
    pub path: String,
    pub function: Function,
    pub access: Access,
    /// The query parameters that it takes. Any other is refused.
    pub(crate) parameters: Vec<String>,
}

impl Route {
    fn declared_in(paths: &Paths, function: Function) -> Vec<Self> {
        let mut routes = Vec::new();
        for (path, item) in &paths.paths {
            let methods = [
                ("GET", &item.get),
                ("PUT", &item.put),
                ("POST", &item.post),
                ("PATCH", &item.patch),
                ("DELETE", &item.delete),
            ];
            for (method, operation) in methods {
                routes.extend(
                    operation
                        .as_ref()
                        .map(|operation| Self::new(method, path, operation, function)),
                );
            }
        }
        routes
    }

    fn new(method: &'static str, path: &str, operation: &Operation, function: Function) -> Self {
        // A route that names no role is the most closed one.
        let access = match operation.tags.iter().flatten().last().map(String::as_str) {
            Some(PUBLIC) => Access::Public,
            Some(BUYER) => Access::Buyer,
            Some(INSPECTOR) => Access::Inspector,
            Some(CLERK) => Access::Clerk,
            _ => Access::Operator,
        };
        let in_query = operation
            .parameters
            .iter()
            .flatten()
            .filter_map(|parameter| match parameter {
                RefOr::T(parameter) if parameter.parameter_in == ParameterIn::Query => Some(parameter.name.clone()),
                _ => None,
            });
        let words = operation.operation_id.iter().flat_map(|handler| handler.split('_'));
        let name = words
            .flat_map(|word| word.split_at_checked(1))
            .map(|(first, rest)| first.to_uppercase() + rest);
        Self {
            name: name.collect(),
            method,
            path: path.to_owned(),
            function,
            access,
            parameters: in_query.collect(),
        }
    }

    /// API Gateway's route key.
    pub fn key(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    /// A provider's events are not ours to keep small.
    pub(crate) fn max_body_bytes(&self) -> usize {
        if self.access > Access::Buyer || self.path.starts_with("/v1/webhooks/") {
            1 << 20
        } else {
            64 << 10
        }
    }
}

/// One function's routes. `S` is what its handlers share.
pub struct Routes<S> {
    function: Function,
    handlers: Vec<(Route, MethodRouter<S>)>,
    described: OpenApiRouter<S>,
}

impl<S: Clone + Send + Sync + 'static> Routes<S> {
    pub fn of(function: Function) -> Self {
        Self {
            function,
            handlers: Vec::new(),
            described: OpenApiRouter::default(),
        }
    }

    /// Takes `routes!(handler)`, with one handler: each has its own checks.
    pub fn with(mut self, declared: UtoipaMethodRouter<S>) -> Self {
        let (_, paths, handler) = &declared;
        let [route] = &Route::declared_in(paths, self.function)[..] else {
            panic!("give one handler at a time")
        };
        self.handlers.push((route.clone(), handler.clone()));
        self.described = self.described.routes(declared);
        self
    }

    /// The routes and their part of the OpenAPI document.
    pub fn describe(self) -> (Vec<Route>, OpenApi) {
        (
            self.handlers.into_iter().map(|(route, _)| route).collect(),
            self.described.into_openapi(),
        )
    }

    pub(crate) fn need_an_operator(&self) -> bool {
        self.handlers.iter().any(|(route, _)| route.access > Access::Buyer)
    }

    /// Puts every handler behind the checks of the `front`.
    pub fn serve(self, front: &Front, state: S) -> Router {
        let mut router = Router::new();
        for (route, handler) in self.handlers {
            let path = route.path.clone();
            let guard = from_fn_with_state(Arc::new((front.clone(), route)), front::guard);
            router = router.route(&path, handler.route_layer(guard));
        }
        router.fallback(async || crate::Problem::no_route()).with_state(state)
    }
}
