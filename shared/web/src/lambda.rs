//! Serves a function's routes under the Lambda runtime, behind API Gateway's HTTP API.

use std::{collections::HashMap, process::ExitCode};

use berth_runtime::{Settings, StartError, lambda::start_and_run};
use lambda_http::{
    Adapter, LambdaEvent,
    aws_lambda_events::apigw::{ApiGatewayV2httpRequest, ApiGatewayV2httpRequestContext},
    lambda_runtime,
    request::{LambdaRequest, RequestContext},
    service_fn,
};
use serde_json::Value;
use tower::ServiceExt;

use crate::{Front, Routes};

const CLAIMS: &str = "/requestContext/authorizer/jwt/claims";

/// Builds what the handlers share once, and gives them API Gateway's events.
pub async fn serve<S: Clone + Send + Sync + 'static>(
    routes: Routes<S>,
    build: impl AsyncFnOnce(&Settings) -> Result<S, StartError>,
) -> ExitCode {
    let build = async |settings: &Settings| {
        let (front, state) = tokio::try_join!(
            Front::from_settings(settings, routes.need_an_operator()),
            build(settings)
        )?;
        Ok(routes.serve(&front, state))
    };
    let run = async |router: axum::Router| {
        let invoke = async |event: LambdaEvent<Value>| {
            let event = LambdaEvent::new(readable(event.payload)?, event.context);
            Ok::<_, lambda_http::Error>(Adapter::from(router.clone()).oneshot(event).await?)
        };
        lambda_runtime::run(service_fn(&invoke)).await
    };
    start_and_run(build, run).await
}

/// `lambda_http` builds a URL from the host, a forwarding header and the raw query, and panics if a client has made
/// one of them odd. Berth needs only the path, so the first two go and the query is encoded again.
fn readable(mut event: Value) -> Result<LambdaRequest, serde_json::Error> {
    if let Some(claims) = event.pointer_mut(CLAIMS) {
        *claims = serde_json::to_value(claims_as_text(claims))?;
    }
    let mut request: ApiGatewayV2httpRequest = serde_json::from_value(event)?;
    request.headers.remove(http::header::HOST);
    request.request_context.domain_name = None;
    if let Some(query) = &mut request.raw_query_string {
        let pairs = form_urlencoded::parse(query.as_bytes());
        *query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(pairs)
            .finish();
    }
    Ok(LambdaRequest::ApiGatewayV2(request))
}

/// API Gateway gives every claim as text. Its emulators leave lists and numbers as they are.
pub(crate) fn claims_as_text(claims: &Value) -> HashMap<String, String> {
    let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    claims
        .as_object()
        .into_iter()
        .flatten()
        .map(|(name, value)| (name.clone(), as_text(value)))
        .collect()
}

pub(crate) fn gateway(context: &RequestContext) -> Option<&ApiGatewayV2httpRequestContext> {
    match context {
        RequestContext::ApiGatewayV2(context) => Some(context),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn no_header_path_or_query_of_a_client_can_stop_the_function() {
        let event = json!({
            "rawPath": "/v1/sales/a \"b\"|é",
            "rawQueryString": "q=\"<Köln Hbf>\"&limit=%",
            "headers": {"host": "a b", "x-forwarded-proto": "no scheme"},
            "requestContext": {"stage": "$default", "domainName": "[", "http": {"method": "GET"}},
        });
        let request = lambda_http::Request::from(readable(event).unwrap());
        assert_eq!(request.uri().path(), "/v1/sales/a%20%22b%22|%C3%A9");
        assert_eq!(request.uri().query(), Some("q=%22%3CK%C3%B6ln+Hbf%3E%22&limit=%25"));
    }
}
