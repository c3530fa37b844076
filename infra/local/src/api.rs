//! Every function's routes together: what API Gateway is configured with, and the OpenAPI document.

use std::sync::LazyLock;

use berth_web::Route;
use matchit::Router;
use serde_json::Value;
use utoipa::openapi::OpenApi;

fn describe() -> (Vec<Route>, OpenApi) {
    let functions = [
        berth_expose_url::routes().describe(),
        berth_sell::routes().describe(),
        berth_query::routes().describe(),
        berth_payment::routes().describe(),
        berth_admin::routes().describe(),
    ];
    let mut routes = Vec::new();
    let mut described = OpenApi::default();
    for (own_routes, own_description) in functions {
        routes.extend(own_routes);
        described.merge(own_description);
    }
    (routes, described)
}

pub fn routes() -> &'static [Route] {
    static ROUTES: LazyLock<Vec<Route>> = LazyLock::new(|| describe().0);
    &ROUTES
}

pub fn document() -> Value {
    let (routes, described) = describe();
    berth_web::openapi::document(&routes, &described)
}

pub(crate) fn find(method: &str, path: &str) -> Option<&'static Route> {
    /// Matches a method and a path together, as `/GET/v1/sales`.
    static ROUTER: LazyLock<Router<&'static Route>> = LazyLock::new(|| {
        let mut router = Router::new();
        for route in routes() {
            let added = router.insert(format!("/{}{}", route.method, route.path), route);
            debug_assert!(added.is_ok(), "{} clashes with another route", route.name);
        }
        router
    });
    ROUTER.at(&format!("/{method}{path}")).ok().map(|found| *found.value)
}
